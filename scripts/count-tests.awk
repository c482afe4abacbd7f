# Reads automake's .trs files, and counts the cmocka cases in the log beside each.
# A program that failed without naming a case, or that has no cases, counts as one.
$1 == ":global-test-result:" {
    path = FILENAME
    sub(/\.trs$/, ".log", path)
    started = good = left_out = 0
    while ((getline line < path) > 0) {
        started += line ~ /^\[ RUN      \]/
        good += line ~ /^\[       OK \]/
        if (line ~ /^\[  SKIPPED \] [0-9]+ test/)
            left_out += substr(line, 14)
    }
    close(path)
    bad = started - good - left_out
    passed += ($2 == "PASS" && started == 0) ? 1 : good
    skipped += ($2 == "SKIP" && started == 0) ? 1 : left_out
    if ($2 != "PASS" && $2 != "SKIP")
        failed += bad > 0 ? bad : 1
}

END {
    printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
}
