// Gives a collector its region, as visible or hidden as it is on each platform.
#pragma once

#include <cstdio>
#include <cstring>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host.h"

// Memory that only this process can read, like the a2a3 driver's mapping of the device.
inline void *map_secret(size_t size)
{
    const long memfd_secret = 447; // the same on x86-64 and aarch64
    const int file = static_cast<int>(syscall(memfd_secret, 0));
    void *memory = file >= 0 && ftruncate(file, static_cast<off_t>(size)) == 0
                       ? mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED) {
        perror("standin: memfd_secret");
        _exit(EXIT_UNSUPPORTED);
    }
    close(file);
    return memory;
}

// The region keeps its address from run to run, as the runtime's does.
template <typename Region>
class Mapping
{
  public:
    explicit Mapping(const char *platform)
    {
        if (strcmp(platform, "a2a3") == 0) {
            live = static_cast<Region *>(map_secret(sizeof(Region)));
        } else {
            owned = std::make_unique<Region>();
            live = owned.get();
        }
        if (platform[1] == '5')
            stale = std::make_unique<Region>();
        // A hardware address means nothing in this process.
        device_base = strstr(platform, "sim") != nullptr ? reinterpret_cast<uintptr_t>(live)
                                                         : UINT64_C(0x12c0c0000000);
    }

    Region *operator->() const
    {
        return live;
    }

    uint64_t device_address(const void *inside) const
    {
        return device_base +
               (reinterpret_cast<uintptr_t>(inside) - reinterpret_cast<uintptr_t>(live));
    }

    // The first buffer is mapped by itself and the others as a range, to use both tables.
    template <typename Collector>
    void open(Collector &collector)
    {
        memset(static_cast<void *>(&live->header), 0, sizeof live->header);
        const uint32_t next_buffer = GENERATION >= 5 ? live->state.current_buf_seq.load() : 0;
        memset(static_cast<void *>(&live->state), 0, sizeof live->state);
        live->state.current_buf_seq = next_buffer;
        Region *host = stale ? stale.get() : live;
        collector.manager_.dev_to_host_ = {{device_pointer(live), host},
                                           {device_pointer(live->buffers), host->buffers}};
        collector.manager_.block_ranges_ = {{device_address(live->buffers + 1),
                                             device_address(live->buffers + BUFFER_COUNT),
                                             device_pointer(live->buffers + 1), host->buffers + 1}};
        collector.shm_dev_ = device_pointer(live);
        collector.shm_host_ = host;
    }

    template <typename Collector>
    void close(Collector &collector)
    {
        collector.shm_dev_ = nullptr;
        collector.manager_.dev_to_host_.clear();
        collector.manager_.block_ranges_.clear();
        collector.total_collected_ = 0;
        collector.shm_host_ = nullptr;
    }

  private:
    void *device_pointer(const void *inside) const
    {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the runtime keeps device addresses as pointers
        return reinterpret_cast<void *>(device_address(inside));
    }

    Region *live;
    std::unique_ptr<Region> owned;
    std::unique_ptr<Region> stale;
    uint64_t device_base;
};
