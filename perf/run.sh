#!/bin/bash
# Benchmarks the server beside the floor: run.sh BUILD_FOLDER. docs/load-testing.md lists the variables.
set -euo pipefail

build=${1:?usage: perf/run.sh BUILD_FOLDER}
: "${PLAYERS:=1000}" "${SECONDS_EACH:=10}" "${WARMUP:=5}" "${ROUNDS:=3}" "${SCENARIOS:=crowd spread mine mixed}"
read -ra server_args <<<"${SERVER_ARGS:-}"
read -ra scenarios <<<"$SCENARIOS"
declare -A areas=([crowd]=${CROWD_AREA:-64} [spread]=${SPREAD_AREA:-1000} [mine]=${MINE_AREA:-64} [mixed]=${CROWD_AREA:-64})
view_distance=6
results=$build/perf
server_pid=""
status=0

fail() {
    echo "perf: $*" >&2
    exit 1
}

check_settings() {
    for name in PLAYERS SECONDS_EACH ROUNDS; do
        [[ ${!name} =~ ^[1-9][0-9]*$ ]] || fail "$name must be a positive whole number, not '${!name}'"
    done
    for scenario in "${scenarios[@]}"; do
        [[ -v areas[$scenario] ]] || fail "SCENARIOS names '$scenario'; there are: ${!areas[*]}"
        [[ ${areas[$scenario]} =~ ^[1-9][0-9]*$ ]] || fail "the area of $scenario must be a positive whole number"
    done
}

# The first and the last usable core, unless others are named.
choose_cores() {
    local usable
    usable=$(sed -n 's/^Cpus_allowed_list:\s*//p' /proc/self/status)
    : "${SERVER_CPU:=${usable%%[-,]*}}" "${BOTS_CPU:=${usable##*[-,]}}"
    [[ $SERVER_CPU != "$BOTS_CPU" ]] || fail "needs two cores, one for the server and one for the bots"
}

# Below the range that the kernel gives to outgoing connections.
free_port() {
    local port=$((20000 + RANDOM % 10000))
    while grep -qs "$(printf ':%04X ' "$port")" /proc/net/tcp /proc/net/tcp6; do port=$((port + 1)); done
    echo "$port"
}

start_server() {
    local port=$1 scenario=$2 log=$3 bedrock_port=$4 area=${areas[$2]} console="" drops=ground
    if [[ $scenario == mine ]]; then console="op Bot0" drops=inventory; fi
    : >"$log"
    taskset -c "$SERVER_CPU" "$build/shardstone" --bind 127.0.0.1 --port "$port" --auth offline \
        --generator flat --view-distance "$view_distance" --spawn-radius $((area / 2)) --workers 1 \
        --net-threads 1 --bedrock-port "$bedrock_port" --world "$results/world" \
        --drops "$drops" "${server_args[@]}" <<<"$console" >>"$log" 2>&1 &
    server_pid=$!
    for _ in {1..200}; do
        grep -qw ready "$log" && return
        kill -0 "$server_pid" 2>/dev/null || break
        sleep 0.05
    done
    tail "$log" >&2
    fail "the server did not become ready"
}

# Fails unless the server exits 0 within ten seconds.
stop_server() {
    local pid=$server_pid
    [[ $pid ]] || return 0
    server_pid=""
    kill "$pid" 2>/dev/null || true
    timeout 10 tail --pid="$pid" --sleep-interval=0.05 -f /dev/null || kill -KILL "$pid"
    wait "$pid"
}

run_floor() {
    local out=$results/floor-$1
    "$build/shardstone-floor" --players "$PLAYERS" --duration "$SECONDS_EACH" --server-cpu "$SERVER_CPU" \
        --client-cpu "$BOTS_CPU" --json "$out.json" >"$out.txt"
}

run_scenario() {
    local scenario=$1 round=$2 out=$results/$1-$2 port bedrock_port=off bots=(--scenario "$1")
    port=$(free_port)
    # The crowd again, with half of it on Bedrock Edition, whose logins cost far more.
    if [[ $scenario == mixed ]]; then
        until [[ $bedrock_port != off && $bedrock_port != "$port" ]]; do bedrock_port=$(free_port); done
        bots=(--scenario crowd --bedrock-players $((PLAYERS / 2)) --bedrock-port "$bedrock_port" --join-rate 60)
    fi
    start_server "$port" "$scenario" "$out.log" "$bedrock_port"
    if ! taskset -c "$BOTS_CPU" "$build/shardstone-load" --host 127.0.0.1 --port "$port" --players "$PLAYERS" \
        "${bots[@]}" --area "${areas[$scenario]}" --view-distance "$view_distance" --seed "$round" \
        --warmup "$WARMUP" --duration "$SECONDS_EACH" --server-pid "$server_pid" --json "$out.json" >"$out.txt"; then
        cat "$out.txt" >&2
        [[ -s $out.json ]] || fail "the load generator gave no report"
        status=1
    fi
    if ! stop_server; then
        echo "perf: the server did not exit cleanly; see $out.log" >&2
        status=1
    fi
}

print_table() {
    for round in $(seq "$ROUNDS"); do
        for scenario in "${scenarios[@]}"; do
            jq --slurpfile floor "$results/floor-$round.json" --arg name "$scenario" \
                '.floor = $floor[0] | .scenario = $name' "$results/$scenario-$round.json"
        done
    done | jq --slurp --raw-output --from-file "$(dirname "$0")/table.jq" | tee "$results/table.txt"
}

trap 'stop_server || true' EXIT
trap 'exit 130' INT TERM
check_settings
choose_cores
mkdir -p "$results"
rm -f "$results"/*.{json,txt,log}

for round in $(seq "$ROUNDS"); do
    echo "Round $round of $ROUNDS: floor" >&2
    run_floor "$round"
    for scenario in "${scenarios[@]}"; do
        echo "Round $round of $ROUNDS: $scenario" >&2
        run_scenario "$scenario" "$round"
    done
done
print_table
echo "Each run's report and log are in $results/."
exit $status
