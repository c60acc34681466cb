# Sourced by mutants.sh. Each line is: subject KERNEL DATA_LIST MACROS GLOBAL LOCAL ARGUMENT...
#
# DATA is a type, perhaps with the range of the inputs that end in `%`. It stands for T in the
# arguments. A kernel is in kernels/, unless it is given as EXAMPLE:KERNEL. Reals get the tolerance that
# is usual for their type, unless the line sets one.

floats='float float:5e-31..1e-30 float:1e-6..2e-6 float:5e29..1e30 float:-1..1'
doubles='double double:5e-31..1e-30 double:5e29..1e30'
halves='half half:5e-4..1e-3 half:5e2..1e3'
ends='float:5e-31..1e-30 float:5e29..1e30'

subject axpby "$floats $doubles $halves uint" N=60 64x1 16x1 in:T:60% in:T:60% out:T:60 uint:0
subject matvec "$floats $doubles $halves uint" N=24 16x1 16x1 in:T:24% in:T:384 out:T:16
tolerance=0.02 subject long_rows float N=2304 8x1 8x1 in:T:2304 in:T:18432 out:T:8
tolerance=0 subject median "$floats half uchar" N=30 32x1 16x1 in:T:150% out:T:30
subject stencil "$floats $doubles" N=14 16x6 16x1 in:T:84% out:T:84
tolerance=0 subject transpose "double:5e-31..1e-30 half uint uchar" N=7 8x8 8x1 in:T:49% out:T:49
subject filter "$floats $halves uint" N=40 48x1 16x1 in:T:40% in:T:7 out:T:40
subject window "float float:5e29..1e30" N=60 64x1 16x1 in:T:60% out:T:60
subject leapfrog "$floats $doubles" N=60 64x1 16x1 in:T:60% inout:T:60% inout:T:60%
subject histogram uint N=250 64x1 16x1 in:uchar:250 inout:T:16:zeros
subject any_above float N=128 32x1 16x1 in:T:128 out:uint:32 local:uint:16
subject shade uchar N=14 16x4 16x1 in:normimage:T4:14x4 sampler:clamp-to-edge out:normimage:T4:14x4
subject scan "float $ends" N=60 64x1 16x1 in:T:60% out:T:64 local:T:16

subject saxpy:saxpy "float $ends" N=64 64x1 16x1 float:2 in:T:64% inout:T:64%
subject blur:blur "float float:1e-6..2e-6" TILE=4 8x8 8x4 in:T:64% out:T:64 uint:8
subject reduce:tree uint "N=250 PER=4" 64x1 16x1 in:T:250 sum:T:4 local:T:16
subject total:sum_groups uint "GROUP=16 PER=4" 64x1 16x1 in:T:250 sum:T:4 uint:250
subject convolve:strips "float float:5e-31..1e-30" "RADIUS=1 ROWS=2" 8x4 8x1 \
    in:image:T4:8x8% sampler:clamp-to-edge in:T:9 out:image:T4:8x8
subject gemm:tiled float:1e-6..2e-6 "N=16 TX=4 TY=4 WX=2 WY=2 TK=4" 8x8 4x4 in:T:256% in:T:256 out:T:256
