#!/bin/sh
# For `scopetop record --on-failure`. Saves the report and the last two minutes of the capture in
# a folder beside it, with a stack dump if the job is hanging, and then writes to the system log.
set -eu
kind=${SCOPETOP_KIND:?run this from scopetop record --on-failure}

folder=$(mktemp -d "$(dirname "$SCOPETOP_CAPTURE")/incident-$(date +%Y%m%d-%H%M%S)-XXXX")
cat >"$folder/report.json"

# --nonblocking reads the stacks without pausing the job.
if [ "$kind" = no-progress ] && [ -n "${SCOPETOP_PID:-}" ]; then
    py-spy dump --nonblocking --pid "$SCOPETOP_PID" >"$folder/stacks.txt" 2>&1 || true
fi

scopetop record --since -2m -o "$folder/incident.cap" "$SCOPETOP_CAPTURE" 2>"$folder/warnings.txt"
logger -t scopetop "$kind: see $folder"
