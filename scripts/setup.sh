# shellcheck shell=bash
# Sourced by the other scripts. It installs only what is missing, and uses sudo only for that.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

install_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        # By what each package provides too, since newer releases rename some.
        dpkg-query -W -f '${db:Status-Abbrev} ${Package} ${Provides} \n' |
            grep -E "^ii .*[ ]${package//+/[+]}[ ,]" >/dev/null || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    echo "Installing ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

install_rust() {
    [ ! -d "$HOME/.cargo/bin" ] || PATH="$PATH:$HOME/.cargo/bin"
    local needed found
    needed=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
    found=$(cargo --version 2>/dev/null | cut -d ' ' -f 2) || true
    if printf '%s\n' "$needed" "${found:-0}" | sort --check=quiet --version-sort; then
        return 0
    fi
    echo "Installing Rust $needed with rustup"
    PATH="$HOME/.cargo/bin:$PATH"
    if ! command -v rustup >/dev/null; then
        install_packages curl ca-certificates
        curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path --default-toolchain none
    fi
    rustup toolchain install "$needed"
    export RUSTUP_TOOLCHAIN="$needed"
}

# A compiler, the headers of ALSA and udev, the libraries that the window loads, Vulkan, and file dialogs.
install_packages gcc libc6-dev pkg-config libasound2-dev libudev-dev libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 \
    libvulkan1 mesa-vulkan-drivers zenity
install_rust
