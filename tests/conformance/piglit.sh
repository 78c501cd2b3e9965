#!/usr/bin/env bash
# Runs Piglit's cl profile on a built library, through the ICD loader.
# Fails if a test's result differs from piglit-expected.txt, which lists those that neither pass nor are skipped.
# With ARM_ROOT, the tests are those of that root (see arm_root.sh), and run under the emulator.
#
# usage: piglit.sh LIBRARY [PIGLIT-OPTION...]     for example: -t api
set -euo pipefail

[[ -f ${1-} ]] || { echo "usage: $0 path/to/libjocl_rs.so [piglit options]" >&2; exit 2; }
library=$(realpath -- "$1")
shift
here=$(dirname -- "$(realpath -- "$0")")
results=$here/../../build/piglit

mkdir -p -- "$results"
if [[ -n ${ARM_ROOT-} ]]; then
    # Piglit's own folder, with a script in the place of each test program.
    export PIGLIT_BUILD_DIR=$results-arm64
    rm -rf -- "$PIGLIT_BUILD_DIR"
    mkdir -p -- "$PIGLIT_BUILD_DIR/bin"
    installed=$ARM_ROOT/usr/lib/aarch64-linux-gnu/piglit
    ln -s -- "$installed"/{tests,generated_tests} "$PIGLIT_BUILD_DIR"
    for program in "$installed"/bin/cl-*; do
        script=$PIGLIT_BUILD_DIR/bin/${program##*/}
        printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q %q "$@"\n' "$installed/lib" "$ARM_ROOT/run" "$program" >"$script"
        chmod +x -- "$script"
    done
fi
OCL_ICD_VENDORS=$library JOCL_RS_CACHE_DIR=off PIGLIT_COMPRESSION=none \
    piglit run --overwrite --log-level dummy --all-concurrent --timeout 600 "$@" cl "$results"

python3 - "$results/results.json" "$here/piglit-expected.txt" <<'PYTHON'
import collections, json, sys

with open(sys.argv[1]) as results, open(sys.argv[2]) as listed:
    tests = json.load(results)["tests"]
    expected = {line.strip() for line in listed if line.strip() and not line.startswith("#")}

counts = collections.Counter(test["result"] for test in tests.values())
print(f"{len(tests)} tests:", ", ".join(f"{count} {result}" for result, count in counts.most_common()))
surprises = [
    f"unexpected {test['result']}: {name}"
    for name, test in sorted(tests.items())
    if test["result"] not in (["fail"] if name in expected else ["pass", "skip"])
]
sys.exit("\n".join(surprises) or (None if counts["pass"] else "no test passed"))
PYTHON
