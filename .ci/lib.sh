# Shared by the scripts in this folder, which all run from the top of the repository.

heading() { printf '\n== %s (%s s)\n' "$1" "$SECONDS"; }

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
