#include "command.hpp"

namespace tondo {
namespace {

struct Film : Command {
    Outcome play(const std::string& arguments, const std::string& before = "") const {
        return run(before + " tondo render '" TONDO_SOURCE_DIR "/examples/assets/tentacle.glb' --size 32x24 " +
                   arguments);
    }

    /// Puts a script in the place of ffmpeg.
    std::string with_ffmpeg(const std::string& script) const {
        scratch.write("bin/ffmpeg", "#!/bin/sh\n" + script);
        return "chmod +x bin/ffmpeg; export PATH=$PWD/bin:$PATH;";
    }
};

TEST_F(Film, EachFrameIsThePictureOfItsMoment) {
    const std::string camera = "--eye 0,1,5 --target 0,1,0 --animation wave ";
    ASSERT_THAT(play(camera + "--fps 4 --frames 3 -o '{frame:02}.png'"), succeeds());
    EXPECT_EQ(run("ls *.png").output, "00.png\n01.png\n02.png\n");
    EXPECT_NE(text_of("01.png"), text_of("00.png"));
    EXPECT_TRUE(play(camera + "--time 0.5 -o -").output == text_of("02.png"));
}

TEST_F(Film, TheWholeAnimationPlaysIfTheNameHasAFrame) {
    ASSERT_THAT(play("--fps 2 -o 'slow/{frame}.png'"), succeeds());
    ASSERT_THAT(play("--fps 6 -o 'fast/{frame}.png'"), succeeds());
    const int slow = std::stoi(run("ls slow | wc -l").output);
    EXPECT_GT(slow, 1);
    EXPECT_EQ(std::stoi(run("ls fast | wc -l").output), 3 * slow);
}

TEST_F(Film, ATurntableOfAStillModelIsItsOrbit) {
    const Outcome turntable = render("--turntable --frames 5 --format rgba -o -");
    EXPECT_EQ(turntable.output.size(), 5 * frame_bytes);
    EXPECT_TRUE(turntable.output == render("--orbit 5 --format rgba -o -").output);
}

TEST_F(Film, FramesThatWouldShareAFileAreRefused) {
    EXPECT_THAT(play("--frames 2 -o a.png"), ends_with(2, "put {frame} in its name"));
    EXPECT_THAT(play("--animation waev -o a.png"), FieldsAre(testing::Ne(0), "", HasSubstr("wave")));
}

TEST_F(Film, AnMp4IsWhatFfmpegMakesOfOpaqueFrames) {
    ASSERT_THAT(play("--frames 3 --fps 12 -o a.mp4", with_ffmpeg("echo \"$@\" >arguments; cat")), succeeds());
    EXPECT_THAT(text_of("arguments"), HasSubstr("-video_size 32x24 -framerate 12 "));
    EXPECT_TRUE(text_of("a.mp4") == play("--frames 3 --fps 12 --background '#ffffff' --format rgba -o -").output);
}

TEST_F(Film, AMissingOrFailingFfmpegIsReportedAndLosesNothing) {
    scratch.write("a.mp4", "earlier");
    EXPECT_THAT(play("--frames 3 -o a.mp4", "export PATH=;"), ends_with(1, "needs ffmpeg"));
    EXPECT_THAT(play("--frames 3 -o a.mp4", with_ffmpeg("echo no codec >&2; exit 1")), ends_with(1, "no codec"));
    EXPECT_EQ(text_of("a.mp4"), "earlier");
}

}  // namespace
}  // namespace tondo
