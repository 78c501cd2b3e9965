#!/usr/bin/env bash
# Runs the job on a standalone master with two workers, all on loopback, and stops them again.
set -euo pipefail

build=$(cd "$(dirname "$0")" && pwd)/build
logs=$build/cluster
workers=2

fail() { printf 'spark: %s\n' "$*" >&2; exit 1; }
[[ -d $build/spark/jars ]] || fail "$build has no Spark; './dev spark' builds the example and runs this script"

export SPARK_HOME=$build/spark SPARK_SCALA_VERSION=2.13 SPARK_LOCAL_IP=127.0.0.1 SPARK_LOCAL_HOSTNAME=127.0.0.1
# Spark's own jars only: JOCL reaches the executors through --jars.
spark=("${JAVA_HOME:+$JAVA_HOME/bin/}java" -cp "$SPARK_HOME/jars/*" -XX:TieredStopAtLevel=1
    --add-opens=java.base/sun.nio.ch=ALL-UNNAMED -Dspark.master.rest.enabled=false)

daemons=()
stop_daemons() {
    kill "${daemons[@]}" 2>/dev/null || true
    wait
}

# start NAME CLASS OPTION...
start() {
    : >"$logs/$1.log"
    "${spark[@]}" "org.apache.spark.deploy.$2" --host 127.0.0.1 --port 0 --webui-port 0 "${@:3}" &>>"$logs/$1.log" &
    daemons+=($!)
}

# await NAME PATTERN prints the first match in the log of the daemon that was started last.
await() {
    for _ in {1..120}; do
        grep -m1 -oE "$2" "$logs/$1.log" && return
        kill -0 "${daemons[-1]}" 2>/dev/null || break
        sleep 1
    done
    fail "$1 did not start; see $logs/$1.log"
}

rm -rf "$logs"
mkdir "$logs"
trap stop_daemons EXIT

start master master.Master
master=$(await master 'spark://127\.0\.0\.1:[0-9]+')
for ((i = 1; i <= workers; i++)); do
    start "worker$i" worker.Worker --cores 1 --memory 1g --work-dir "$logs/worker$i" "$master"
    await "worker$i" 'Successfully registered with master.*'
done

shipped=("$build"/shipped/*.jar)
# The scheduler waits for every executor, so that the first one doesn't take all the tasks.
timeout 600 "${spark[@]}" org.apache.spark.deploy.SparkSubmit --master "$master" --class example.MinimaJob \
    --jars "$(IFS=,; echo "${shipped[*]}")" \
    --conf spark.executorEnv.JOCL_RS_PLATFORMS=builtin \
    --conf spark.cores.max=$workers --conf spark.scheduler.minRegisteredResourcesRatio=1 \
    --conf spark.scheduler.maxRegisteredResourcesWaitingTime=120s --conf spark.ui.enabled=false \
    "$build/libs/spark-example.jar" 2>"$logs/job.log" | tee "$logs/result.txt" || fail "the job failed; see $logs/job.log"

used=$(grep -c '^executor .* with jocl-rs ' "$logs/result.txt" || true)
((used == workers)) || fail "$used of $workers executors ran tasks on jocl-rs; see $logs"
