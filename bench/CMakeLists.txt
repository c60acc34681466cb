include("${PROJECT_SOURCE_DIR}/cmake/Answers.cmake")

# One line a benchmark: its name, a summary, SUITE if `clsweep run` includes it, and its kernels.
clsweep_benchmark(memset "time generated store kernels, by shape" SUITE KERNELS store.cl)
clsweep_benchmark(fill "time clEnqueueFillBuffer, by pattern width" SUITE)
clsweep_benchmark(stream "time kernels that read, copy and triad" SUITE KERNELS stream_read.cl stream_copy.cl stream_triad.cl)
clsweep_benchmark(square "time squaring floats on the host and on the device" SUITE KERNELS square.cl)
clsweep_benchmark(transfer "time each way between host and device" SUITE)
clsweep_benchmark(hostptr "check and time the host-pointer flags" SUITE KERNELS hostptr.cl)
clsweep_benchmark(barrier "check and time a return ahead of a barrier" SUITE KERNELS barrier.cl)
clsweep_benchmark(launch "time the launch of a kernel" SUITE KERNELS launch.cl)
clsweep_benchmark(latency "time a dependent load, by working set" SUITE KERNELS latency.cl)
clsweep_benchmark(cache "time rereading a working set, by its size" SUITE KERNELS cache.cl)
clsweep_benchmark(localmem "time local memory, by width and stride" SUITE KERNELS localmem.cl)
clsweep_benchmark(atomic "time atomic adds" SUITE KERNELS atomic.cl)
clsweep_benchmark(image "time reading and writing an image" SUITE KERNELS image.cl)
# Last in the suite: its matrix points unsettle a card's clock for whatever follows.
clsweep_benchmark(compute "time arithmetic, by type" SUITE KERNELS compute.cl compute_matrix.cl compute_matrix_ptx.cl)

clsweep_suite(run "run the suite of benchmarks into one CSV")
clsweep_program(hold "claim device memory and keep it" hold.c)
clsweep_program(devices "list the OpenCL devices and their limits" devices.c)
