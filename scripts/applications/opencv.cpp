// Twenty operations of OpenCV on a small picture, through OpenCL. Prints a digest of each result.
#include <cstdio>

#include <opencv2/core.hpp>
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

static void show(const char *name, const cv::UMat &result) {
    const cv::Mat bytes = result.getMat(cv::ACCESS_READ).clone();
    unsigned digest = 0;
    for (const uchar *at = bytes.datastart; at < bytes.dataend; at++) {
        digest = 31 * digest + *at;
    }
    std::printf("%s %08x\n", name, digest);
}

#define RUN(operation, ...)                                                                        \
    do {                                                                                           \
        cv::UMat out;                                                                              \
        cv::operation(__VA_ARGS__);                                                                \
        show(#operation, out);                                                                     \
    } while (0)

int main() {
    if (!cv::ocl::useOpenCL()) {
        std::fputs("OpenCV found no OpenCL device\n", stderr);
        return 1;
    }
    std::printf("%s\n", cv::ocl::Device::getDefault().name().c_str());
    cv::Mat drawn(64, 96, CV_8UC3);
    cv::RNG(1).fill(drawn, cv::RNG::UNIFORM, 20, 90);
    cv::circle(drawn, {40, 30}, 20, {250, 180, 30}, cv::FILLED);
    cv::line(drawn, {0, 60}, {95, 5}, {10, 255, 200}, 3);
    cv::UMat colour, grey, real;
    drawn.copyTo(colour);
    cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);
    show("cvtColor", grey);
    grey.convertTo(real, CV_32F, 1 / 255.0, 0.01);
    show("convertTo", real);
    const cv::Mat turn = cv::getRotationMatrix2D({48, 32}, 17, 1.1);
    const cv::Mat weights = (cv::Mat_<float>(3, 3) << .1, -.3, .2, .7, .4, -.1, .3, -.2, .1);
    const cv::Mat square = cv::getStructuringElement(cv::MORPH_RECT, {3, 3});

    RUN(GaussianBlur, real, out, {5, 5}, 1.3);
    RUN(blur, grey, out, {5, 5});
    RUN(medianBlur, grey, out, 3);
    RUN(bilateralFilter, grey, out, 5, 30, 3);
    RUN(filter2D, real, out, -1, weights);
    RUN(Sobel, grey, out, CV_16S, 1, 0);
    RUN(resize, colour, out, {70, 50});
    RUN(warpAffine, real, out, turn, real.size());
    RUN(pyrDown, grey, out);
    RUN(erode, grey, out, square);
    RUN(threshold, grey, out, 100, 255, cv::THRESH_BINARY);
    RUN(equalizeHist, grey, out);
    RUN(cornerHarris, grey, out, 3, 3, 0.04);
    RUN(addWeighted, grey, 0.3, grey, 0.45, 2, out);
    RUN(exp, real, out);
    RUN(log, real, out);
    RUN(transpose, real, out);
    RUN(dft, real, out, cv::DFT_COMPLEX_OUTPUT);
}
