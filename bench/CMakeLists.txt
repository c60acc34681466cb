include("${PROJECT_SOURCE_DIR}/cmake/Benchmarks.cmake")

# One line a benchmark: its name, a summary, SUITE if `clsweep run` includes it, and its kernels.
clsweep_benchmark(memset "time generated store kernels, by shape" SUITE KERNELS store.cl)
clsweep_benchmark(fill "time clEnqueueFillBuffer, by pattern width" SUITE)
clsweep_benchmark(stream "time kernels that read, copy and triad" SUITE KERNELS stream_read.cl stream_copy.cl stream_triad.cl)
clsweep_benchmark(square "time squaring floats on the host and on the device" SUITE KERNELS square.cl)
clsweep_benchmark(transfer "time each way between host and device" SUITE)
clsweep_benchmark(hostptr "check and time the host-pointer flags" SUITE KERNELS hostptr.cl)
clsweep_benchmark(barrier "check and time a return ahead of a barrier" SUITE KERNELS barrier.cl)
clsweep_benchmark(launch "time the launch of a kernel" SUITE KERNELS launch.cl)
clsweep_benchmark(kernel "sweep your own kernel over work-group shapes and -D values")

clsweep_suite(run "run the suite of benchmarks into one CSV")
clsweep_program(hold "claim device memory and keep it" hold.c)
clsweep_program(devices "list the OpenCL devices and their limits" devices.c)
