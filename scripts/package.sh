#!/usr/bin/env bash
# Writes an archive into FOLDER that needs nothing but the machine's OpenCL driver and loader.
#
#   scripts/package.sh linux|linux-aarch64|windows FOLDER
#
# It installs what it needs on Debian or Ubuntu for x86-64, and works in build-SYSTEM. An archive for
# Linux must run on glibc 2.28, which comes from conda-forge through micromamba.
set -euo pipefail
if [[ $# != 2 || ! $1 =~ ^(linux|linux-aarch64|windows)$ ]]; then
    echo "Usage: scripts/package.sh linux|linux-aarch64|windows FOLDER" >&2
    exit 2
fi
system=${1%-aarch64}
processor=x86_64
[[ $1 != *-aarch64 ]] || processor=aarch64
mkdir -p "$2"
destination=$(realpath "$2")
cd "$(dirname "$0")/.."
# shellcheck source=scripts/packages.bash
source scripts/packages.bash

work=$PWD/build-$1
sources=$work/sources
libraries=$work/libraries
name=clsweep-$(sed -n 's/^project(clsweep VERSION \([0-9.]*\).*/\1/p' CMakeLists.txt)-$system-$processor
tree=$work/$name

# The distribution's source packages, through lists of their own that leave the system's alone.
fetch_sources() (
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/apt/sources.list" -o "Dir::Etc::SourceParts=$work/apt/none"
        -o "Dir::State::Lists=$work/apt/lists" -o "Dir::Cache=$work/apt" -o APT::Sandbox::User=root)
    rm -rf "$work/apt" "$sources" && mkdir -p "$work"/apt/{none,lists/partial} "$sources"
    [[ $(apt-cache madison libcsv-dev) ]] || as_root apt-get update -qq
    apt-cache madison libcsv-dev libjansson-dev | awk '$NF == "Packages" { sub("/", " ", $6); print "deb-src", $5, $6 }' |
        sort -u >"$work/apt/sources.list"
    cd "$sources"
    "${apt[@]}" update
    "${apt[@]}" source libcsv jansson >/dev/null
    mv libcsv-*/ libcsv
    mv jansson-*/ jansson
)

opencl_calls() {
    grep -oE '^cl[A-Z][A-Za-z]+' /usr/include/CL/cl.h | sort -u
}

from_conda() {
    [[ -d $work/compiler ]] || micromamba create -q -y -p "$work/compiler" --override-channels -c conda-forge "$@"
}

find_compiler_for_x86_64() {
    from_conda gcc_impl_linux-64=13 sysroot_linux-64=2.28
    compiler=$work/compiler/bin/x86_64-conda-linux-gnu-gcc
    runtime_licence=$work/compiler/share/licenses/gcc/RUNTIME.LIBRARY.EXCEPTION
}

# Debian's cross compiler looks at its own C library before any --sysroot, so the old one is named too.
find_compiler_for_aarch64() {
    install_missing gcc-aarch64-linux-gnu
    from_conda sysroot_linux-aarch64=2.28
    local root=$work/compiler/aarch64-conda-linux-gnu/sysroot
    compiler=$work/compiler/aarch64-linux-gnu-gcc
    printf '#!/bin/sh\nexec aarch64-linux-gnu-gcc -nostdinc %s "$@"\n' "$(printf '%q ' "--sysroot=$root" \
        -isystem "$(aarch64-linux-gnu-gcc -print-file-name=include)" -isystem "$root/usr/include" \
        "-B$root/usr/lib64" "-L$root/usr/lib64" "-L$root/lib64")" >"$compiler"
    chmod +x "$compiler"
    toolchain=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64
        -DOpenMP_C_FLAGS=-fopenmp "-DOpenMP_C_LIB_NAMES=gomp;pthread;dl" "-DOpenMP_pthread_LIBRARY=$root/usr/lib64/libpthread.so"
        "-DOpenMP_dl_LIBRARY=$root/usr/lib64/libdl.so")
    runtime_licence=/usr/share/doc/gcc-$("$compiler" -dumpversion)-aarch64-linux-gnu-base/copyright
}

# Each prepare_ function sets `compiler` and `toolchain` (options for CMake), builds libcsv as a
# shared library, which the LGPL lets a user replace, and makes a stand-in to link OpenCL against.
prepare_linux() {
    if ! command -v micromamba >/dev/null; then
        echo "The Linux archive needs micromamba, which fetches glibc 2.28." >&2
        exit 3
    fi
    "find_compiler_for_$processor"
    "$compiler" -O2 -s -shared -fPIC -Wl,-soname,libcsv.so.3 -o "$libraries/lib/libcsv.so.3" "$sources/libcsv/libcsv.c"
    patchelf --remove-rpath "$libraries/lib/libcsv.so.3"
    # It has no symbol versions, which the loaders of some vendors lack.
    opencl_calls | sed 's/.*/void &(void) {}/' |
        "$compiler" -x c -shared -fPIC -Wl,-soname,libOpenCL.so.1 -o "$libraries/lib/libOpenCL.so" -
    toolchain+=("-DLIBCSV_LIBRARY=$libraries/lib/libcsv.so.3" "-DOpenCL_LIBRARY=$libraries/lib/libOpenCL.so"
        -DCMAKE_EXE_LINKER_FLAGS=-static-libgcc)
}

prepare_windows() {
    compiler=x86_64-w64-mingw32-gcc-win32
    "$compiler" -O2 -s -shared -o "$libraries/lib/libcsv.dll" "-Wl,--out-implib,$libraries/lib/libcsv.dll.a" "$sources/libcsv/libcsv.c"
    { echo EXPORTS && opencl_calls; } >"$libraries/OpenCL.def"
    x86_64-w64-mingw32-dlltool -d "$libraries/OpenCL.def" -D OpenCL.dll -l "$libraries/lib/libOpenCL.a"
    toolchain=(-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_RC_COMPILER=x86_64-w64-mingw32-windres
        "-DLIBCSV_LIBRARY=$libraries/lib/libcsv.dll.a" "-DOpenCL_LIBRARY=$libraries/lib/libOpenCL.a"
        "-DOpenMP_pthread_LIBRARY=$("$compiler" -print-file-name=libpthread.a)")
}

# build SOURCE FOLDER PREFIX OPTION...
build() {
    cmake -S "$1" -B "$2" -G Ninja --no-warn-unused-cli -Wno-deprecated -DCMAKE_BUILD_TYPE=Release "-DCMAKE_C_COMPILER=$compiler" \
        "-DCMAKE_INSTALL_PREFIX=$3" "${toolchain[@]}" "${@:4}" >/dev/null 2>"$work/log" ||
        { cat "$work/log" >&2 && false; }
    cmake --build "$2" --target install/strip >"$work/log" || { grep -v '^\[' "$work/log" >&2 && false; }
}

finish_linux() {
    install -D -t "$tree/lib" "$libraries/lib/libcsv.so.3"
    # shellcheck disable=SC2016 # the loader fills it in
    patchelf --set-rpath '$ORIGIN/../lib' "$tree"/bin/*
    patchelf --remove-rpath "$tree"/lib/clsweep/*
    cp "$runtime_licence" "$tree/licences/gcc-runtime.txt"
    tar -C "$work" --owner=0 --group=0 -czf "$destination/$name.tar.gz" "$name"
}

finish_windows() {
    cp "$libraries/lib/libcsv.dll" "$tree/bin"
    sed 's/$/\r/' scripts/package/measure.cmd >"$tree/measure.cmd"
    cp /usr/share/doc/gcc-mingw-w64-base/copyright "$tree/licences/gcc-runtime.txt"
    cp /usr/share/doc/mingw-w64-common/copyright "$tree/licences/mingw-w64.txt"
    rm -f "$destination/$name.zip"
    (cd "$work" && zip -qr "$destination/$name.zip" "$name")
}

add_licences() {
    install -D -m 644 scripts/package/licences.txt "$tree/licences/README.txt"
    cp "$sources/jansson/LICENSE" "$tree/licences/jansson.txt"
    cp "$sources/libcsv/COPYING.LESSER" "$tree/licences/libcsv.txt"
    cp /usr/share/common-licenses/GPL-3 "$tree/licences/gpl-3.txt"
    install -D -m 644 -t "$tree/licences/libcsv-source" "$sources"/libcsv_*
}

if [[ $system == linux ]]; then
    install_missing ninja-build dpkg-dev patchelf
else
    install_missing ninja-build dpkg-dev gcc-mingw-w64-x86-64-win32 zip
fi
[[ -d $sources/jansson ]] || fetch_sources
rm -rf "$tree"
mkdir -p "$libraries"/{lib,include}
cp -ru /usr/include/CL "$sources/libcsv/csv.h" "$libraries/include"
"prepare_$system"
build "$sources/jansson" "$work/jansson" "$libraries" -DJANSSON_BUILD_DOCS=OFF -DJANSSON_EXAMPLES=OFF -DJANSSON_WITHOUT_TESTS=ON
build . "$work/clsweep" "$tree" -DCMAKE_INSTALL_DOCDIR=. "-DCLSWEEP_WERROR=${CLSWEEP_WERROR:-OFF}" \
    "-DJANSSON_LIBRARY=$libraries/lib/libjansson.a" "-DOpenMP_gomp_LIBRARY=$("$compiler" -print-file-name=libgomp.a)" \
    -D{JANSSON,LIBCSV,OpenCL}"_INCLUDE_DIR=$libraries/include"
add_licences
"finish_$system"
echo "$destination/$name".*
