# Sourced by the scripts that install what is missing on Debian or Ubuntu.

BUILD_PACKAGES=(gcc libc6-dev make cmake ocl-icd-opencl-dev libcsv-dev libjansson-dev pocl-opencl-icd)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# install_missing [PACKAGE...]: those, and what a build needs.
install_missing() {
    local package missing=()
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed. docs/install.md lists what is needed." >&2
        return
    fi
    for package in "${BUILD_PACKAGES[@]}" "$@"; do
        if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
            missing+=("$package")
        fi
    done
    if ((${#missing[@]} == 0)); then
        return
    fi
    echo "Installing: ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}
