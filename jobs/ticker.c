#include "shardstone/clock.h"
#include "shardstone/jobs.h"

#include <errno.h>

enum {
    BACKGROUND_SHARE_DIVISOR = 10,
    /* A loop that is later than this many periods gives them up rather than rushing through them. */
    CATCH_UP_PERIODS_MAX = 10,
};

uint32_t ticker_wait(struct ticker *ticker, struct jobs *jobs)
{
    int64_t now = clock_now_ns();
    ticker->due_ns = ticker->due_ns ? ticker->due_ns + ticker->period_ns : now;
    jobs_help_until(jobs, MAX(ticker->due_ns, now + ticker->period_ns / BACKGROUND_SHARE_DIVISOR));

    struct timespec due = clock_timespec(ticker->due_ns);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL) == EINTR) continue;

    int64_t late = (clock_now_ns() - ticker->due_ns) / ticker->period_ns;
    if (late <= CATCH_UP_PERIODS_MAX) return 0;
    ticker->due_ns += late * ticker->period_ns;
    return (uint32_t)MIN(late, UINT32_MAX);
}
