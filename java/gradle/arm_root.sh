#!/usr/bin/env bash
# Unpacks Debian's arm64 packages, with the libraries that they need, into a root of their own. The system's own
# packages and lists stay as they are. ROOT/run runs a program of that root under QEMU, as ROOT/jre/bin/java does the JVM.
#
# usage: arm_root.sh ROOT PACKAGE...
set -euo pipefail

root=$1
shift
rm -rf -- "$root"
mkdir -p -- "$root"
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$state/archives/partial"
touch "$state/status"
options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$state" -o "Dir::Cache=$state"
    -o "Dir::State::status=$state/status" -o Debug::NoLocking=1 -o "APT::Sandbox::User=$(id -un)")

apt-get "${options[@]}" update || echo "some package lists could not be updated; trying with the rest"
# Of the dependencies, only what a program loads: no tools, headers or documents.
mapfile -t libraries < <(apt-get "${options[@]}" install --simulate --no-install-recommends "$@" |
    awk '$1 == "Inst" && $2 ~ /^(lib|zlib)/ && $2 !~ /-dev$|llvm|clang|perl|python/ { print $2 }')
(cd "$state/archives" && apt-get "${options[@]}" download "$@" "${libraries[@]}")
for package in "$state"/archives/*.deb; do dpkg-deb --extract "$package" "$root"; done

# The host would resolve an absolute link, and find its own file.
find "$root" -type l -lname '/*' -print0 | while IFS= read -rd '' link; do
    ln -sfnr -- "$root$(readlink -- "$link")" "$link"
done

cat >"$root/run" <<'END'
#!/bin/sh
exec qemu-aarch64 -cpu neoverse-n1 -L "$(dirname -- "$0")" "$@"
END
chmod +x "$root/run"

jre=$root/usr/lib/jvm/java-17-openjdk-arm64
[[ -d $jre ]] || exit 0
# The script takes the launcher's own place, where tools and tests look for it. The JVM's usual way to start a process
# is a helper program for Arm, which the host can't run.
mv "$jre/bin/java" "$jre/bin/java.arm64"
cat >"$jre/bin/java" <<'END'
#!/bin/sh
script=$(realpath -- "$0")
exec "${script%/usr/lib/jvm/*}/run" "$script.arm64" -Djdk.lang.Process.launchMechanism=VFORK "$@"
END
chmod +x "$jre/bin/java"
ln -sr "$jre" "$root/jre"
