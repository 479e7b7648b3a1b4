#!/bin/sh
# Compiles each source here with nvcc, and drops what the checker does not read.
set -e
cd "$(dirname "$0")"
for source in *.cu; do
    for build in nvcc:-lineinfo debug:-G; do
        nvcc --ptx -arch=sm_80 -w "${build#*:}" "$source" -o /dev/stdout |
            sed -E '/^\s*\.section/,$d; /^\s*(\/\/.*|\$L__(tmp|func_).*)?$/d; s/\s+/ /g; s/^ //
                s/, function_name [^,]*//; s|(\.file [0-9]+ ").*/|\1|' >"${source%.cu}.${build%:*}.ptx"
    done
done
