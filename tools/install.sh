# shellcheck shell=bash
# For ./dev: what the judge needs, and how to get it. Package names are Debian's and Ubuntu's.

# shellcheck disable=SC2034  # the lists are used by ./dev
{
    build_packages=(
        gcc g++ libc6-dev meson pkgconf bubblewrap
        libcjson-dev libcsv-dev libcurl4-gnutls-dev libglib2.0-dev libgnutls28-dev libicu-dev
        libmd4c-dev libmd4c-html0-dev libmicrohttpd-dev libnats-dev libseccomp-dev libsodium-dev
        libsqlite3-dev libyaml-dev libzip-dev libjs-codemirror libjs-katex fonts-katex tzdata
    )
    test_packages=(
        libcmocka-dev python3-pytest python3-pytest-xdist python3-jsonschema python3-selenium
        nats-server openssl patchelf
    )
    fuzz_packages=(clang libclang-rt-dev)
    browser_packages=(chromium-driver chromium-headless-shell)
    lint_packages=(git clang-format clang-tidy flake8 mypy shellcheck eslint node-typescript)
}

oldest_nvcc=12
conda_toolkit=${XDG_DATA_HOME:-$HOME/.local/share}/judge/toolkit
conda_disassembler=${XDG_DATA_HOME:-$HOME/.local/share}/judge/nvdisasm

say() {
    printf 'dev: %s\n' "$*" >&2
}

# The interpreter that the distribution's Python packages are for.
system_python() {
    if [[ -x /usr/bin/python3 ]]; then echo /usr/bin/python3; else echo python3; fi
}

is_installed() {
    # Any flavour of libcurl will do, and installing one removes the others.
    if [[ $1 == libcurl* ]] && pkgconf --exists libcurl 2>/dev/null; then
        return 0
    fi
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

apt_get() {
    local as_root=()

    if ((EUID != 0)); then
        command -v sudo >/dev/null || return 1
        as_root=(sudo)
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q "$@" >&2
}

install_packages() {
    local package missing=()

    if ! command -v apt-get >/dev/null; then
        say "there is no apt here; if the next step fails, install the equivalents of: $*"
        return
    fi

    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "installing with apt: ${missing[*]}"
    apt_get update || true
    if ! apt_get install -y --no-install-recommends "${missing[@]}"; then
        say "that failed. As root, run: apt-get install ${missing[*]}"
        exit 1
    fi
}

major_version() {
    "$1" --version | sed -n 's/.*release \([0-9]*\)\..*/\1/p'
}

# Prints the nvcc that the judge will use; runner/compile/toolkit.c looks in the same places.
find_nvcc() {
    local nvcc major
    local candidates=("$(command -v nvcc || true)" "${CUDA_HOME:+$CUDA_HOME/bin/nvcc}"
        /usr/local/cuda/bin/nvcc /opt/cuda/bin/nvcc "$conda_toolkit/bin/nvcc")

    [[ -z ${JUDGE_NVCC:-} ]] || candidates=("$JUDGE_NVCC")
    for nvcc in "${candidates[@]}"; do
        [[ -x $nvcc ]] || continue
        major=$(major_version "$nvcc")
        if ((${major:-0} >= oldest_nvcc)); then
            echo "$nvcc"
            return 0
        fi
    done
    return 1
}

install_toolkit_from_distribution() {
    local version

    command -v apt-get >/dev/null || return 1
    apt_get update || true
    version=$(LC_ALL=C apt-cache policy nvidia-cuda-toolkit |
        sed -n 's/ *Candidate: \([0-9]*\)\..*/\1/p')
    ((${version:-0} >= oldest_nvcc)) || return 1

    say "installing with apt: nvidia-cuda-toolkit (CUDA $version)"
    apt_get install -y --no-install-recommends nvidia-cuda-toolkit
}

# CUDA 12 rather than the newest, as it serves more drivers and older cards.
install_toolkit_from_conda_forge() {
    local client

    for client in micromamba mamba conda; do
        command -v "$client" >/dev/null || continue
        say "installing with $client from conda-forge, into $conda_toolkit: cuda-nvcc-impl 12"
        "$client" create -y -q -p "$conda_toolkit" --override-channels -c conda-forge \
            'cuda-nvcc-impl=12.*' 'cuda-nvdisasm=12.*' 'cuda-version=12.*' >&2 || continue

        # Submissions include these for a main() that is never run, so the libraries can stay away.
        say "installing the headers of cuBLAS and cuRAND there too"
        "$client" install -y -q -p "$conda_toolkit" --override-channels -c conda-forge --no-deps \
            'libcublas-dev=12.*' 'libcurand-dev=10.3.*' >&2 ||
            say "that failed, so a file that includes them will not compile"
        return 0
    done
    return 1
}

install_toolkit() {
    find_nvcc >/dev/null && return

    if [[ -n ${JUDGE_NVCC:-} ]]; then
        say "JUDGE_NVCC is $JUDGE_NVCC, which is not nvcc $oldest_nvcc or later. Mend it or unset it."
        exit 1
    fi

    say "there is no nvcc $oldest_nvcc or later here"
    if { install_toolkit_from_conda_forge || install_toolkit_from_distribution; } &&
        find_nvcc >/dev/null; then
        return
    fi

    cat >&2 <<END
dev: could not get nvcc. It needs no GPU and no driver. Do one of these, then run ./dev again:
  - Install micromamba, mamba or conda (Miniforge has the last two). ./dev will then run
      micromamba create -p $conda_toolkit -c conda-forge 'cuda-nvcc-impl=12.*'
  - On Ubuntu 24.04: sudo add-apt-repository multiverse && sudo apt-get install nvidia-cuda-toolkit
  - Install NVIDIA's CUDA Toolkit $oldest_nvcc or later. (Debian 12's own package, 11.8, is too old.)
  - Set JUDGE_NVCC to the path of an nvcc that you already have.
END
    exit 1
}

# Only the SASS needs it, and its tests are skipped without it. runner/compile/disassembler.c looks
# in the same places.
install_disassembler() {
    local nvcc client major

    install_toolkit
    nvcc=$(realpath "$(find_nvcc)")
    if [[ -n ${JUDGE_NVDISASM:-} || -x ${nvcc%/*}/nvdisasm || -x $conda_disassembler/bin/nvdisasm ]] ||
        command -v nvdisasm >/dev/null; then
        return
    fi

    major=$(major_version "$nvcc")
    for client in micromamba mamba conda; do
        command -v "$client" >/dev/null || continue
        say "installing with $client from conda-forge, into $conda_disassembler: cuda-nvdisasm $major"
        "$client" create -y -q -p "$conda_disassembler" --override-channels -c conda-forge \
            --no-deps "cuda-nvdisasm=$major.*" >&2 && return
    done
    say "there is no nvdisasm here, so the tests of SASS will be skipped"
}

# Ubuntu has Chromium only as a snap, so there the browser's tests are skipped unless it is on PATH.
install_browser() {
    if grep -qs '^ID=debian' /etc/os-release; then
        install_packages "${browser_packages[@]}"
    fi
}
