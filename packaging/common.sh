# shellcheck shell=bash
# What the scripts that install and package share.
# shellcheck source=scripts/common.sh
source "$(dirname "$(realpath "${BASH_SOURCE[0]}")")/../scripts/common.sh"

# For any x86-64 machine: the library is built once for each level, and the dynamic loader picks the best.
# shellcheck disable=SC2034
read -ra every_level <<<"${TONDO_LEVELS-x86-64-v2 x86-64-v3 x86-64-v4}"

# install_builds PREFIX PRESET...: everything of the first preset, and the libraries of the others.
install_builds() {
    build "$2"
    cmake --install "$root/build/$2" --prefix "$1" --strip >/dev/null
    local level
    for level in "${@:3}"; do
        build "$level"
        cmake --install "$root/build/$level" --prefix "$1" --strip --component library >/dev/null
    done
}

# bundle PREFIX [--module FILE]
bundle() {
    use_environment package environment-package.yml
    "$root/.env/build/bin/python" -I "$root/packaging/bundle.py" "$@"
}
