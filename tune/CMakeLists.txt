clsweep_room(. USES measure summary)
clsweep_offer(kernel "sweep your own kernel over work-group shapes and -D values" room_tune)
