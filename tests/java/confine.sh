#!/usr/bin/env bash
# usage: confine.sh ROOT JRE exec|noexec CLASS_PATH JAVA_ARGUMENT...
#
# Runs Java as an unprivileged user, in a read-only root that has only JRE, the libraries that it needs, and the class
# path. /tmp allows execution or not, as the third argument says; /data does. The caller has run
# `unshare --user --map-root-user --mount`, so the mounts end with the process.
set -euo pipefail

root=$1 jre=$2 tmp_option=$3
IFS=: read -ra class_path <<<"$4"
shift 4

# bind SOURCE [PLACE]
bind() {
    local place=$root${2:-$1}
    mkdir -p "$(dirname "$place")"
    if [[ -d $1 ]]; then mkdir "$place"; else touch "$place"; fi
    mount --rbind "$1" "$place"
}

mount -t tmpfs none "$root"
bind "$jre" /jre
for special in /proc /dev/null /dev/random /dev/urandom; do bind $special; done

# Not every JVM needs libgcc_s, but jocl-rs does. glibc's libdl is for GlueGen.
libraries=$(ldd "$jre/bin/java" "$jre"/lib/{server/libjvm,libzip}.so | grep -oP '(=> |^\t)\K/.*(?= \(0x)' | grep -vF "$jre")
libc=$(grep -m1 /libc.so <<<"$libraries")
sort -u <<<"$libraries"$'\n'"${libc%/*}/libgcc_s.so.1"$'\n'"${libc%/*}/libdl.so.2" | while read -r library; do
    bind "$library"
done

inside=
for entry in "${class_path[@]}"; do
    [[ -e $entry ]] || continue
    # Each in a folder of its own, as in Gradle's cache.
    place=/app/${#inside}/${entry##*/}
    bind "$entry" "$place"
    inside+=${inside:+:}$place
done

mkdir "$root"/{tmp,data}
mount -t tmpfs -o "$tmp_option" none "$root/tmp"
mount -t tmpfs none "$root/data"
mount -o remount,ro,bind "$root"

exec env -i "$(command -v unshare)" --map-user=1000 --map-group=1000 --root="$root" /jre/bin/java -cp "$inside" "$@"
