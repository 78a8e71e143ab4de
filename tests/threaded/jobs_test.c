/* A plain program, because Criterion cannot run under TSan. */
#include "shardstone/clock.h"
#include "shardstone/jobs.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

enum { JOBS = 200, WORKERS = 4 };

struct tally {
    uint32_t runs[JOBS];
    uint32_t by_worker[WORKERS]; /* Not atomic: TSan fails if two calls under way share a worker. */
    _Atomic unsigned arrived;
};

static uint32_t same_home(void *context, uint32_t index)
{
    (void)context, (void)index;
    return 1;
}

static uint32_t own_home(void *context, uint32_t index)
{
    (void)context;
    return index;
}

static void count(void *context, uint32_t index, unsigned worker)
{
    struct tally *tally = context;
    tally->runs[index]++;
    tally->by_worker[worker]++;
}

static void every_job_runs_once(struct jobs *jobs)
{
    struct tally tally = { 0 };
    for (uint32_t size = 0; size <= JOBS; size++)
        jobs_run(jobs, &(struct job_batch){ count, own_home, &tally, size });
    for (uint32_t i = 0; i < JOBS; i++) ASSERT(tally.runs[i] == JOBS - i);
}

static void meet(void *context, uint32_t index, unsigned worker)
{
    struct tally *tally = context;
    count(context, index, worker);
    tally->arrived++;
    while (tally->arrived < WORKERS) sched_yield();
}

/* The jobs share a home and wait for each other, so this ends only if the other workers steal. */
static void idle_workers_take_others_jobs(struct jobs *jobs)
{
    struct tally tally = { 0 };
    jobs_run(jobs, &(struct job_batch){ meet, same_home, &tally, WORKERS });
    for (unsigned i = 0; i < WORKERS; i++) ASSERT(tally.by_worker[i] == 1);
}

struct gate {
    struct background_job job;
    _Atomic bool entered, open;
};

static void pass_gate(struct background_job *job)
{
    struct gate *gate = CONTAINER_OF(job, struct gate, job);
    gate->entered = true;
    while (!gate->open) sched_yield();
}

static void a_batch_does_not_wait_for_the_background(struct jobs *jobs)
{
    struct gate gate = { .job.run = pass_gate };
    jobs_submit(jobs, &gate.job);
    while (!gate.entered) sched_yield();
    every_job_runs_once(jobs);
    ASSERT(jobs_collect(jobs) == NULL);
    gate.open = true;
    jobs_drain(jobs);
    ASSERT(jobs_collect(jobs) == &gate.job);
}

static void a_late_loop_skips_and_still_serves_the_background(void)
{
    struct jobs *jobs = jobs_create(1);
    struct gate gate = { .job.run = pass_gate, .open = true };
    struct ticker ticker = { .period_ns = 10 * NS_PER_SECOND,
                             .due_ns = clock_now_ns() - 1010 * NS_PER_SECOND };
    jobs_submit(jobs, &gate.job);
    ASSERT(ticker_wait(&ticker, jobs) == 100);
    ASSERT(jobs_collect(jobs) == &gate.job);
    jobs_free(jobs);
}

int main(void)
{
    struct jobs *jobs = jobs_create(WORKERS);
    every_job_runs_once(jobs);
    idle_workers_take_others_jobs(jobs);
    a_batch_does_not_wait_for_the_background(jobs);
    jobs_free(jobs);
    a_late_loop_skips_and_still_serves_the_background();
    puts("jobs: 4 passed, 0 failed");
    return 0;
}
