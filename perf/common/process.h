/* What the tools ask of the kernel about processes. Pid 0 is the caller. */
#pragma once

#include "shardstone/base.h"

#include <sys/types.h>

/* User and kernel time of all its threads, from the scheduler's own clock; -1 when it is gone. */
int64_t process_cpu_ns(pid_t pid);
/* -1 when it is gone. */
int64_t process_resident_bytes(pid_t pid);
/* Raises the descriptor limit. False when even the hard limit is too low. */
MUST_USE bool process_allow_sockets(int64_t sockets);
/* From now on the first SIGINT or SIGTERM only sets process_interrupted(). */
void process_catch_interrupts(void);
bool process_interrupted(void);
