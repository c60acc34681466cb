clsweep_room(. USES case measure summary)
clsweep_embed(room_tune kernels/soil.cl)
clsweep_offer(kernel "sweep your own kernel over work-group shapes and -D values" room_tune)
