# Runs $CHECK_COMMAND for at most $CHECK_SECONDS. The last line is $CHECK_MARK and the exit status.
command=$CHECK_COMMAND seconds=$CHECK_SECONDS mark=$CHECK_MARK
unset CHECK_COMMAND CHECK_SECONDS CHECK_MARK CHECK_SCRIPT

# Each job gets a process group, so that whatever it starts ends with it.
set -m
bash -c "$command" </dev/null 2>&1 &
check=$!
{
    sleep "$seconds"
    kill -KILL -- "-$check"
} >/dev/null &
clock=$!

wait "$check"
status=$?
if [ "$status" = 137 ] && [ "$SECONDS" -ge "$seconds" ]; then
    status=late
fi
kill -KILL -- "-$check" "-$clock"
printf '\n%s %s\n' "$mark" "$status"
