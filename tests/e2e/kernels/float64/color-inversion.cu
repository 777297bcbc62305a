// tolerance: {atol: 0, rtol: 0}
extern "C" void solve(unsigned char *image, int width, int height)
{
    std::vector<unsigned char> bytes = copy_to_host(image, 4 * width * height);

    for (size_t i = 0; i < bytes.size(); i++)
        if (i % 4 != 3)
            bytes[i] = 255.0 - bytes[i];
    copy_to_device(image, bytes);
}
