// Which of the runtime's builds this library imitates. module.am sets GENERATION and HARDWARE.
//
//   1  No run context. The simulator is from early June: no dep pool and no count of runs.
//      The hardware is from July, and has both.
//   2  A NativeRunState with no epoch, and a phase between Prepared and Running.
//   4  A NativeRunContext with a descriptor, as in August.
//   5  The collector stays between runs, so buffer numbers run on. The runner has no stats flag.
//   6  Stamped buffers and result regions. Hardware has several runs at once.
//   7  Vectors for the slots, a store of blocks, receipts, a rank, runs on the caller's stream.
#pragma once

#ifndef GENERATION
#define GENERATION 4
#define HARDWARE 0
#endif

#define IS_OLDEST (GENERATION == 1 && !HARDWARE)
#define HAS_CLAIMS (GENERATION >= 6 && HARDWARE)
#define HAS_RESERVATIONS (GENERATION >= 4 && HARDWARE)
