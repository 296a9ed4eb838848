"""Times the same GLSL in tondo's pipeline and in Mesa's llvmpipe."""

import argparse

import props
from commands import picture_size, positive
from opengl import open_llvmpipe
from steps import OVER, Clear, Draw, Sampler, Steps, Target, Texture, agreement
from steps_llvmpipe import run_in_llvmpipe
from steps_tondo import run_in_tondo

LEAST_AGREEMENT = 0.99


def workloads(size: tuple[int, int]) -> dict[str, Steps]:
    target, uniforms = props.canvas(size), props.scene_uniforms(size)
    screen = Target(target.colors)
    samplers = {"base_color_texture": Sampler(props.picture(2048), "repeat", has_levels=True)}
    floats = {"color": Sampler(Texture(size, "rgba32f", [props.waves(max(size))[: size[1], : size[0]]]))}

    def mesh(columns: int, rows: int) -> Steps:
        return [
            Clear(target),
            Draw(target, "surface.vert lit.frag", props.torus(columns, rows), uniforms, samplers, culls=True),
        ]

    return {
        "lit, textured, 2,304 triangles": mesh(48, 24),
        "lit, textured, 262,144 triangles": mesh(512, 256),
        "lit, textured, 1,048,576 triangles": mesh(1024, 512),
        "full screen, sphere tracing": [Draw(screen, "screen.vert march.frag", uniforms=uniforms)],
        "full screen, Julia set": [Draw(screen, "screen.vert fractal.frag", uniforms={"constant": [-0.4, 0.3]})],
        "full screen, 17-tap blur of floats": [
            Draw(screen, "screen.vert blur.frag", uniforms={"radius": 8}, samplers=floats)
        ],
        "100 blended triangles": [
            Clear(screen),
            Draw(screen, "plain.vert paint.frag", props.confetti(300), blend=OVER),
        ],
    }


def main() -> None:
    parser = argparse.ArgumentParser("bench/run pipeline", description=__doc__)
    parser.add_argument("--size", type=picture_size, default="1920x1080", metavar="WxH", help="of the pictures")
    parser.add_argument("--repeats", type=positive, default=10, metavar="N", help="frames; the fastest counts")
    arguments = parser.parse_args()

    context = open_llvmpipe()
    print(f"{context.info['GL_RENDERER']}, OpenGL {context.info['GL_VERSION']}")
    print(f"{'milliseconds':<36}{'llvmpipe':>9}{'tondo':>9}{'ratio':>8}{'compile':>9}{'agreement':>11}")
    for name, work in workloads(arguments.size).items():
        # llvmpipe compiles in its first frame.
        ours, theirs = run_in_tondo(work, arguments.repeats + 1), run_in_llvmpipe(context, work, arguments.repeats + 1)
        times = f"{theirs.milliseconds:9.2f}{ours.milliseconds:9.2f}{theirs.milliseconds / ours.milliseconds:7.2f}x"
        print(f"{name:<36}{times}{ours.compile_milliseconds:9.0f}{agreement(ours, theirs):11.2%}", flush=True)
        if agreement(ours, theirs) < LEAST_AGREEMENT:
            raise SystemExit("The two did not draw the same thing, so their times do not compare.")


if __name__ == "__main__":
    main()
