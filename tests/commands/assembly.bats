#!/usr/bin/env bats
# No AMD or Intel GPU runs these tests. So the built-in kernels are compiled for several, as planned
# for an imitation of each, and must come out with the instructions that they are meant to measure.

load common
load faults

# sources RULES BENCHMARK [OPTION...]: its kernels for a GPU under these rules.
sources() {
    use_faults "device-type=4; $1"
    "clsweep-$2" "${@:3}" --emit-source
    all_fired
}

# These are the same for every GPU. One shape of each variant is compiled, or all in the long form.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    local name
    for name in memset stream square hostptr barrier launch latency cache localmem atomic image; do
        sources device-group-limit=1024 "$name" -d pocl
    done >others.cl
    sources device-group-limit=1024 stream -d pocl --variant copy --store non-temporal >>others.cl
    {
        echo "// clsweep-harness"
        printf '#define %s\n' "INTERLEAVED 1" "BLOCKS_EACH 8U" "SLOTS 64" "TOTALS_AT 1024"
        cat "$ROOT"/kernels/{clock,digest,soil}.cl
    } >>others.cl
}

# join_kernels RULES [FILE]: compute's kernels and those of FILE, as all.cl.
join_kernels() {
    local shapes=(--quick)
    ! exhaustive || shapes=()
    sources "$1" compute "${shapes[@]}" >compute.cl
    awk -v all="${CLSWEEP_EXHAUSTIVE:-}" -v except="${EXCEPT:-}" \
        -f "$ROOT/tests/data/join-kernels.awk" compute.cl "${@:2}" >all.cl
}

# for_amd TARGET [FILE]: compiles them, and leaves each kernel's assembly in code/.
for_amd() {
    join_kernels "device-name=$1; with=cl_khr_fp16" "${@:2}"
    "${CLANG:-clang-15}" -w -O3 -S -target amdgcn-amd-amdhsa -mcpu="$1" -nogpulib \
        -include "$ROOT/tests/data/amd-work-items.cl" all.cl -o all.s
    rm -rf code && mkdir code
    awk -F: '/^clsweep_.*:/ {file = "code/" $1} /^\.Lfunc_end/ {file = ""} file {print > file}' all.s
    prints_no lacks_built_in ls code
}

# for_intel DEVICE RULES: likewise, with every kernel.
for_intel() {
    local file name
    join_kernels "$2" "$BATS_FILE_TMPDIR/others.cl"
    ocloc -file all.cl -device "$1" -options -w -output_no_suffix -output all
    # It looks for its disassembler under a name that only a development package has.
    ln -s /usr/lib/*/libiga64.so.1 libiga64.so
    LD_LIBRARY_PATH=$PWD ocloc disasm -file all -device "${1/acm/dg2}" -dump dump >/dev/null
    mkdir code
    for file in dump/*_KernelHeap.asm; do
        name=${file#dump/}
        mv "$file" "code/${name%_KernelHeap.asm}"
    done
    # A function that the compiler lacks becomes a call, and no error.
    run -1 grep -rl calla code
    computes fp32 1024 'mad .*:f '
}

# has KERNEL LEAST PATTERN: at least so many of its instructions match.
has() {
    local count
    count=$(grep -cE "$3" "code/clsweep_$1") || true
    ((count >= $2)) || { echo "$1 has $count of '$3', and needs $2" && false; }
}

# computes VARIANT LEAST PATTERN. The loop of a chain has 1024 instructions, and of a matrix 64.
computes() {
    has "compute_${1//-/_}_of_compute" "${@:2}"
}

# A load from the same address in every lane would go through the scalar cache, which is another one.
chases_through_the_vector_cache() {
    has latency_chase_of_latency 32 global_load_
    has walk_chase_of_latency 8 global_load_
}

@test "every kernel file is among those that are compiled" {
    sources nvidia=90 compute --quick >ptx.cl
    sources "device-name=gfx1100" compute --quick >compute.cl
    cat "$BATS_FILE_TMPDIR/others.cl" compute.cl ptx.cl >all.cl
    for file in "$ROOT"/kernels/*.cl; do
        grep -qF -- "$(grep -m 1 '^// ' "$file" || head -n 1 "$file")" all.cl || { echo "$file is not" && false; }
    done
}

@test "AMD's Vega 20" {
    for_amd gfx906 "$BATS_FILE_TMPDIR/others.cl"
    chases_through_the_vector_cache
    computes fp32 1024 v_fma_f32
    computes fp16 1024 v_pk_fma_f16
    computes int8 1024 v_dot4_i32_i8
}

@test "AMD's CDNA2" {
    for_amd gfx90a "$BATS_FILE_TMPDIR/others.cl"
    chases_through_the_vector_cache
    computes fp32_accumulate 512 v_pk_fma_f32
    computes fp64 1024 v_fma_f64
    computes int8 1024 v_dot4c_i32_i8
    computes matrix 64 v_mfma_f32_16x16x16f16
    computes matrix-bf16 64 v_mfma_f32_16x16x16bf16_1k
    computes matrix-int8 64 v_mfma_i32_16x16x16i8
}

@test "AMD's RDNA2" {
    for_amd gfx1030 "$BATS_FILE_TMPDIR/others.cl"
    chases_through_the_vector_cache
    computes fp32 1024 v_fma_f32
    computes int8 1024 v_dot4c_i32_i8
}

@test "AMD's RDNA3" {
    for_amd gfx1100 "$BATS_FILE_TMPDIR/others.cl"
    chases_through_the_vector_cache
    computes fp32_accumulate 500 'v_dual_fmac_f32.* :: v_dual_fmac_f32'
    computes int8 1024 v_dot4_i32_iu8
    computes matrix 64 v_wmma_f32_16x16x16_f16
    computes matrix-bf16 64 v_wmma_f32_16x16x16_bf16
    computes matrix-int8 64 v_wmma_i32_16x16x16_iu8
}

@test "AMD's CDNA3 and RDNA4" {
    exhaustive || skip "left to the exhaustive stage, which installs a newer compiler"
    local CLANG=clang-19
    for_amd gfx942
    computes int8 1024 v_dot4c_i32_i8
    computes matrix 64 v_mfma_f32_16x16x16_f16
    computes matrix-bf16 64 v_mfma_f32_16x16x16_bf16
    computes matrix-tf32 64 v_mfma_f32_16x16x8_xf32
    computes matrix-int8 64 v_mfma_i32_16x16x32_i8
    computes matrix-fp8 64 v_mfma_f32_16x16x32_fp8_fp8
    for_amd gfx1200
    computes fp32_accumulate 500 'v_dual_fmac_f32.* :: v_dual_fmac_f32'
    computes int8 1024 v_dot4_i32_iu8
    computes matrix 64 v_wmma_f32_16x16x16_f16
    computes matrix-bf16 64 v_wmma_f32_16x16x16_bf16
    computes matrix-int8 64 v_wmma_i32_16x16x16_iu8
    computes matrix-fp8 64 v_wmma_f32_16x16x16_fp8_fp8
}

@test "Intel's Gen9" {
    for_intel skl with=cl_khr_fp16
    computes fp64 1024 'mad .*:df '
}

@test "Intel's Arc" {
    for_intel acm-g10 "with=cl_khr_fp16; without=cl_khr_fp64; intel-matrix=8"
    computes matrix 64 'dpas.8x8 \(8\|.*:hf'
    computes matrix-bf16 64 'dpas.8x8 \(8\|.*:bf'
    computes matrix-int8 64 'dpas.8x8 \(8\|.*:b'
}

@test "Intel's Max" {
    local EXCEPT=image # it has none
    for_intel pvc "with=cl_khr_fp16; intel-matrix=16"
    computes matrix 64 'dpas.8x8 \(16\|.*:hf'
    computes matrix-bf16 64 'dpas.8x8 \(16\|.*:bf'
    computes matrix-int8 64 'dpas.8x8 \(16\|.*:b'
}
