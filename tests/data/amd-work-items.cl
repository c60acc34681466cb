// ROCm's library would give these. A compiler must see which of them are the same for a whole wave.
#define get_local_id(dimension) ((size_t)__builtin_amdgcn_workitem_id_x())
#define get_group_id(dimension) ((size_t)__builtin_amdgcn_workgroup_id_x())
#define get_local_size(dimension) ((size_t)__builtin_amdgcn_workgroup_size_x())
#define get_global_size(dimension) ((size_t)__builtin_amdgcn_grid_size_x())
#define get_global_id(dimension) (get_group_id(0) * get_local_size(0) + get_local_id(0))
