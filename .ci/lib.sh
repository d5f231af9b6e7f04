# Shared by the scripts in this folder, which all run from the top of the repository.

heading() { printf '\n== %s\n' "$1"; }

# Installs the Debian packages that are missing. Elsewhere, their equivalents must be there.
need_debian() {
    command -v apt-get >/dev/null || return 0
    local package missing=() sudo=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=sudo
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Ends a check that this machine cannot do, and says so.
not_run() {
    echo "NOT RUN: $(basename "$0") $1"
    exit 0
}

need_x86() { [ "$(uname -m)" = x86_64 ] || not_run "needs an x86-64 machine"; }

# conda_forge FOLDER ARGUMENTS...: makes an environment, unless it is there already.
conda_forge() {
    command -v micromamba >/dev/null || not_run "needs micromamba"
    [ -e "$1/.complete" ] && return
    rm -rf "$1"
    micromamba create -q -y -p "$PWD/$1" -c conda-forge "${@:2}" >/dev/null
    touch "$1/.complete"
}

# Enters an environment with the build tools and the test suite's core dependencies.
enter_tools() {
    python3 -m venv build/tools
    . build/tools/bin/activate
    pip install -q -U setuptools cython numpy tqdm pytest hypothesis
}

# build_into FOLDER [BUILD_EXT OPTIONS...]: builds the package, for use through PYTHONPATH.
build_into() {
    python setup.py -q build_py --build-lib "$1" build_ext --build-lib "$1" \
        --build-temp "$1-objects" "${@:2}"
}
