# shellcheck shell=bash
# Installs what tools/dev needs and puts it on the PATH. Sourced, not run.
#
# LLVM comes from apt if apt has version 22 and we may use it, else from
# conda-forge. CUDA_VECTORIZE_PACKAGES=apt or =conda makes that choice instead.

apt_packages=(
  ca-certificates ccache clang-22 clang-format-22 clang-tidy-22 clang-tools-22
  clangd-22 cmake dpkg-dev file g++ git libclang-22-dev libclang-cpp22-dev
  libclang-rt-22-dev libglm-dev libgmock-dev libgtest-dev lld-22 llvm-22-dev
  llvm-22-tools make ninja-build python3
)
conda_llvm=(
  ccache clang-tools=22 clangdev=22 clangxx=22 cmake compiler-rt=22 git gmock
  gtest libxml2-devel lit lld=22 llvm-tools=22 llvmdev=22 make ninja python zlib
  zstd
)
conda_cuda=(cuda-version=13.0 cuda-nvcc cuda-cuobjdump gxx libcurand-dev)
conda_linters=(mypy ruff shellcheck)

environments=${XDG_CACHE_HOME:-$HOME/.cache}/cuda-vectorize

say() { printf '\n== %s\n' "$*" >&2; }
die() { printf 'tools/dev: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null; }

as_root() {
  if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi
}

# Succeeds if the packages are installed, by now or already.
apt_install() {
  have apt-get || return 1
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>&1) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  as_root true 2>/dev/null || return 1
  say "Installing with apt: ${missing[*]}"
  as_root apt-get update -qq || true # One unreachable source need not stop us.
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_install NAME PACKAGE...: makes $environments/NAME, unless it is current.
conda_install() {
  local prefix=$environments/$1
  shift
  [[ -f $prefix/.packages && $(<"$prefix/.packages") == "$*" ]] && return
  have micromamba || apt_install micromamba ||
    die "micromamba is needed, to install from conda-forge: $*
Install it as its manual says, put it on the PATH, and run this again."
  say "Installing from conda-forge into $prefix: $*"
  micromamba create -q -y -p "$prefix" --override-channels -c conda-forge "$@"
  echo "$*" >"$prefix/.packages"
}

# Sets $llvm to LLVM's prefix.
set_up_llvm() {
  local route=${CUDA_VECTORIZE_PACKAGES:-any}
  [[ $route =~ ^(any|apt|conda)$ ]] ||
    die "CUDA_VECTORIZE_PACKAGES is '$route'; use 'apt' or 'conda'"
  if [[ $route != conda ]] && apt_install "${apt_packages[@]}"; then
    llvm=/usr/lib/llvm-22
    # Without HIP's headers, one test does less.
    [[ -d /usr/include/hip || -z $(apt-cache show libamdhip64-dev 2>/dev/null) ]] ||
      apt_install libamdhip64-dev || true
  elif [[ $route == apt ]]; then
    die "apt cannot install LLVM 22 here"
  else
    conda_install llvm "${conda_llvm[@]}"
    llvm=$environments/llvm
  fi
  PATH=$llvm/bin:$PATH
}

set_up_nvcc() {
  have nvcc && return
  local toolkit=${CUDA_HOME:-/usr/local/cuda}
  if [[ ! -x $toolkit/bin/nvcc ]]; then
    conda_install cuda "${conda_cuda[@]}"
    toolkit=$environments/cuda
  fi
  PATH=$PATH:$toolkit/bin
}

set_up_linters() {
  conda_install linters "${conda_linters[@]}"
  # shellcheck disable=SC2034 # For tools/dev.
  linters=$environments/linters/bin
}
