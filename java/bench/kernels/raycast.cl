typedef struct {
    float3 origin;
    float3 direction;
} Ray;

// A sphere's radius is in w. A miss is negative.
float intersect(const Ray *ray, float4 sphere)
{
    float3 offset = sphere.xyz - ray->origin;
    float b = dot(offset, ray->direction);
    float discriminant = b * b - dot(offset, offset) + sphere.w * sphere.w;
    if (discriminant < 0.0f) return -1.0f;
    return b - sqrt(discriminant);
}

int nearest(const Ray *ray, __global const float4 *spheres, int count, float *reach)
{
    int hit = -1;
    *reach = INFINITY;
    for (int i = 0; i < count; i++) {
        float t = intersect(ray, spheres[i]);
        if (t > 0.01f && t < *reach) {
            *reach = t;
            hit = i;
        }
    }
    return hit;
}

__kernel void raycast(__global const float4 *spheres, int count, __global float *image, int width, int height)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x >= width || y >= height) return;

    const float3 light = (float3)(0.48f, 0.64f, -0.6f);
    Ray ray = {(float3)(0.0f, 0.0f, -3.0f), normalize((float3)(x - width / 2, y - height / 2, width))};
    float t, brightness = 0.0f;
    int hit = nearest(&ray, spheres, count, &t);
    if (hit >= 0) {
        Ray shadow = {ray.origin + t * ray.direction, light};
        float3 normal = normalize(shadow.origin - spheres[hit].xyz);
        brightness = 0.1f;
        if (nearest(&shadow, spheres, count, &t) < 0) brightness += fmax(dot(normal, light), 0.0f);
    }
    image[y * width + x] = brightness;
}
