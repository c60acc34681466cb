clsweep_room(. USES expression os record LINKS Jansson opencl_headers)
