# shellcheck shell=bash
# What the scripts share: making the environments and building. It writes to standard error only, reads nothing from
# standard input, and stays in the caller's folder.

set -euo pipefail
root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

say() { echo "tondo: $*" >&2; }
die() {
    say "$@"
    exit 1
}

# locked NAME COMMAND...: runs the command while no other script holds the lock of that name.
locked() {
    mkdir -p "$root/.env"
    {
        flock --nonblock 9 || { say "waiting for another script in this checkout" && flock 9; }
        "${@:2}"
    } 9>"$root/.env/$1.lock" </dev/null >&2
}

# made_from FOLDER RECIPE: whether the folder was finished, and from this recipe.
made_from() { [[ -f $1/.recipe && $(<"$1/.recipe") == "$2" ]]; }

download_micromamba() {
    local -r url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
    local -r sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
    local -r partial=$1.partial
    say "found no micromamba, mamba or conda; downloading $url"
    if type -P curl >/dev/null; then
        curl --fail --location --silent --show-error --output "$partial" "$url"
    else
        wget --no-verbose --output-document "$partial" "$url"
    fi || die "the download failed; it needs curl or wget. Or install micromamba, mamba or conda, and run this again"
    [[ $(sha256sum <"$partial") == "$sha256  -" ]] || die "the download does not have the SHA-256 $sha256"
    chmod +x "$partial"
    mv "$partial" "$1"
}

# make_environment PREFIX FILE RECIPE
make_environment() {
    made_from "$1" "$3" && return # by the script that held the lock before
    [[ $(uname -sm) == "Linux x86_64" ]] || die "the scripts need Linux on x86-64; see docs/building.md"
    local installer
    if ! installer=$(type -P micromamba || type -P mamba || type -P conda); then
        installer=$root/.env/micromamba
        [[ -x $installer ]] || download_micromamba "$installer"
        local -x MAMBA_ROOT_PREFIX=$root/.env/mamba
    fi
    say "installing the packages of ${2##*/} into $1"
    rm -rf "$1"
    # The installers differ in how they read the file, and conda would add the user's channels to it.
    sed -n '/^dependencies:/,$ s/^ *- *\([^ ]*\).*/\1/p' "$2" |
        xargs "$installer" create --yes --quiet --prefix "$1" --override-channels --channel conda-forge
    echo "$3" >"$1/.recipe"
}

# use_environment NAME FILE: puts .env/NAME on the PATH, after making it anew if the file changed or the checkout moved.
use_environment() {
    local -r prefix=$root/.env/$1 file=$root/$2
    local recipe
    recipe=$(sha256sum "$file")
    made_from "$prefix" "$recipe" || locked environment make_environment "$prefix" "$file" "$recipe"
    export PATH=$prefix/bin:$PATH
}

# Ninja cannot tell when packages, presets or the processor have changed, so the build folder then starts afresh.
configure_and_build() (
    cd "$root"
    local -r folder=build/$1
    local recipe
    recipe=$({ cat .env/build/.recipe CMakePresets.json && grep -m 1 '^flags' /proc/cpuinfo; } | sha256sum)
    if ! made_from "$folder" "$recipe"; then
        say "configuring $root/$folder"
        rm -rf "$folder"
        cmake --preset "$1" --log-level=WARNING >/dev/null
        echo "$recipe" >"$folder/.recipe"
    fi
    cmake --build --preset "$@" | sed -u '/Re-checking globbed directories/d; /^ninja: no work to do/d; /^$/d'
)

# build PRESET [OPTION...]: brings build/PRESET up to date, silently if it is. The options go to `cmake --build`.
build() {
    use_environment build environment.yml
    locked "$1" configure_and_build "$@"
}
