# Shared by the scripts in this folder, which all run from the top of the repository.
# What they download is kept in build/env, which can be moved to another checkout.

mkdir -p build/env build/locks
CHECKOUT=$PWD
SKIPPED=77 # the exit status of a check that is for another CPU family

# pip builds in a new folder each time. -P keeps that folder's name out of what ccache hashes,
# so that the same C is compiled once.
export CC="ccache gcc -P" CCACHE_DIR=${CCACHE_DIR:-$PWD/build/ccache} CCACHE_NOHASHDIR=1

# Otherwise every command under test would compile the package again.
unset PYTHONDONTWRITEBYTECODE
# Most of what pip installs is never imported, so its bytecode is left to the first import.
export PIP_COMPILE=0

heading() { printf '\n== %s\n' "$1"; }

fail() {
    echo "$0: $1" >&2
    exit 1
}

need_x86() {
    [ "$(uname -m)" != x86_64 ] || return 0
    echo "$0 needs an x86-64 machine"
    exit $SKIPPED
}

has_avx512() { grep -qw avx512_vbmi2 /proc/cpuinfo; }
has_avx512bw() { grep -qw avx512bw /proc/cpuinfo; }

# lock NAME: waits for other checks to let go of NAME, and holds it until this subshell ends.
lock() {
    exec 9>"$CHECKOUT/build/locks/${1//\//-}"
    flock 9
}

# Installs the Debian packages that are missing. Elsewhere, their equivalents must be there.
need_debian() (
    command -v apt-get >/dev/null || return 0
    missing=() sudo=
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=sudo
    lock apt
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null ||
        fail "could not install ${missing[*]}"
)

need_compiler() { need_debian gcc libc6-dev python3-dev python3-venv ccache git; }

# once FOLDER COMMAND...: has the command make the folder, unless that same command has done so.
once() (
    lock "$1"
    [ "$(cat "$1/.made-by" 2>/dev/null)" != "${*:2}" ] || return 0
    rm -rf "$1"
    ("${@:2}")
    echo "${*:2}" >"$1/.made-by"
)

# conda_forge FOLDER ARGUMENTS...: makes an environment.
conda_forge() { once "$1" create_from_conda_forge "$@"; }
create_from_conda_forge() {
    command -v micromamba >/dev/null ||
        fail "needs micromamba on PATH, and neither Debian nor PyPI has it to install"
    micromamba create -q -y -p "$PWD/$1" --override-channels -c conda-forge "${@:2}" >/dev/null
}

# wheels_into FOLDER PIP ARGUMENTS...: installs packages, for use through PYTHONPATH. They get
# their bytecode now, as an emulator would be slow to make it.
wheels_into() { once "$1" pip install -q --compile --only-binary :all: --target "$@"; }

# enter_venv NAME PACKAGES...: a venv knows its own path, so it is not kept in build/env.
enter_venv() {
    need_compiler
    once "build/$1" create_venv "$PWD/build/$1" "${@:2}"
    . "build/$1/bin/activate"
}
create_venv() {
    python3 -m venv "$1"
    "$1/bin/pip" install -q -U "${@:2}"
}

SUITE_NEEDS=(tqdm pytest hypothesis) # and NumPy, for all but the integration tests

# Enters an environment that can build and test. All checks share its translation to C, which
# calls this NumPy's headers, so a cross build takes the same version for its target.
enter_tools() {
    enter_venv tools setuptools cython numpy build auditwheel patchelf "${SUITE_NEEDS[@]}"
    TOOLS_SITE=$(python -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
    SAME_NUMPY=numpy==$(python -c 'import numpy; print(numpy.__version__)')
}

# Makes $OLD_NUMPY, a folder with the oldest NumPy that we allow. Needs Python 3.12 or older.
fetch_old_numpy() {
    local site=build/env/numpy-1.26-$(python -c 'import sys; print(sys.implementation.cache_tag)')
    wheels_into "$site" 'numpy==1.26.*'
    OLD_NUMPY=$PWD/$site
}

# build_into FOLDER [MORE FOR SETUP.PY...]: builds the package, for use through PYTHONPATH.
build_into() {
    # Two checks must not write the same C at once.
    (lock "cython${PUYOCHAIN_SANITIZE-}" && python -c 'import setup; setup.translate()' >/dev/null)
    rm -rf "$1" "$1-objects"
    python setup.py -q build --build-lib "$1" --build-temp "$1-objects" build_py build_ext "${@:2}"
}

# cross_build PLATFORM COMPILER PYTHON_HEADERS SITE FOLDER [MORE FOR SETUP.PY...]
# NumPy's headers state the sizes of C's types, so those of the target, in SITE, must come first.
cross_build() {
    local numpy_headers=$4/numpy/_core/include
    [ -d "$numpy_headers" ] || fail "$4 has no NumPy"
    _PYTHON_HOST_PLATFORM=$1 CC=$2 LDSHARED="$2 -shared" \
        CFLAGS="-Wall -Wno-unused-function -I$numpy_headers -I$3 ${CFLAGS-}" \
        SETUPTOOLS_EXT_SUFFIX=${SETUPTOOLS_EXT_SUFFIX:-.so} build_into "${@:5}"
}

# Makes $scratch, a folder outside the checkout that lasts as long as the check.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# quietly COMMAND...: shows its output only if it fails. Needs $scratch.
quietly() { "$@" >"$scratch/log" 2>&1 || { cat "$scratch/log"; exit 1; }; }

# copy_checkout FOLDER: what a clone would hold if everything were committed.
copy_checkout() {
    git ls-files -z --cached --others --exclude-standard |
        tar -c --null --ignore-failed-read -T - | tar -x -C "$1"
}

# try_install URL: installs the package as a user would, in new venvs in this folder, and uses it.
try_install() (
    unset PYTHONPATH
    cp -r "$CHECKOUT/examples" .
    cc -O2 -o engine examples/engine.c

    install_as_user plain "puyochain @ $1"
    check_description plain/lib/*/site-packages/puyochain-*.dist-info/METADATA
    try_commands
    echo "works: $1"
    [ -z "${QUICK-}" ] || return 0

    install_as_user extras "puyochain[numba,gif,gym] @ $1"
    try_commands
    python examples/numba_search.py
    python -c 'import gymnasium; gymnasium.make("puyochain.envs:PuyoVersus-v0").reset()'
    puyochain show --gif chain.gif examples/sample.txt
    [ "$(head -c 6 chain.gif)" = GIF89a ] || fail "show --gif wrote no GIF"
    echo "works with the extras: $1"
)

# install_as_user VENV REQUIREMENT: and enters the venv.
install_as_user() {
    python3 -m venv "$1"
    . "$1/bin/activate"
    pip install -q "$2"
}

try_commands() {
    local count moves
    count=$(puyochain count examples/sample.txt)
    [ "$count" = 3 ] || fail "the sample counted as '$count'"
    python -c "import puyochain as p; assert p.count_chains_batch(['R' * 72]) == [1]"
    moves=$(puyochain suggest --pairs RG,BY 'R...../GG..../GRRR..')
    grep -q 'in column' <<<"$moves" || fail "suggest named no move: $moves"
    puyochain arena novice novice --games 2
    puyochain stress --engine -n 2000 -- ./engine
}

# check_description METADATA: an index page has none of our files, so a relative link breaks there.
check_description() {
    local link='(\]\(|^ *\[[^]]+\]:|\b(src|href)=)[ "<\x27]*+(?!https?://)'
    sed '1,/^$/d' "$1" | grep -c . >/dev/null || fail "the package has no description"
    if grep -P "$link" "$1"; then fail "the package's description has a relative link"; fi
}

# Other checks run at the same time, and would share pytest's cache.
PYTEST=(-m pytest -q -p no:cacheprovider)

# The end of a marker expression, for where every test takes several times as long.
UNLESS_QUICK=${QUICK:+and not slow and not subprocess}
