// Keeps the brighter of each pixel and the one to its right.
kernel void shade(read_only image2d_t in, sampler_t edge, write_only image2d_t out) {
    BEGIN
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    if (at.x >= N - IS(dropped_tail)) {
        return;
    }
    const float4 here = read_imagef(in, edge, at + (int2)(0, IS(wrong_row)));
    const float4 next = read_imagef(in, edge, at + (int2)(1 + IS(next_element), 0));
    float4 pixel = IS(other_order) ? fmax(next, here) : IS(dropped_term) ? here : fmax(here, next);
    pixel.w = IS(dropped_alpha) ? 1 : pixel.w;
    write_imagef(out, at, IS(zeros) ? 0 : IS(swapped_channels) ? pixel.zyxw : pixel);
}
