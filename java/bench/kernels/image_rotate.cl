__constant sampler_t bilinear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

__kernel void image_rotate(__read_only image2d_t in, __write_only image2d_t out, float sine, float cosine)
{
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    int2 size = get_image_dim(out);
    if (at.x >= size.x || at.y >= size.y) return;

    float2 centre = convert_float2(size) / 2.0f;
    float2 d = convert_float2(at) - centre;
    float2 from = centre + (float2)(d.x * cosine - d.y * sine, d.x * sine + d.y * cosine);
    write_imagef(out, at, read_imagef(in, bilinear, from));
}
