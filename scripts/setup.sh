# Sourced by the other scripts: installs environments and builds. Writes only to standard error.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

micromamba_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

fail() {
  echo "blindspot: $*" >&2
  exit 1
}

# Prints the package manager to use, after downloading micromamba if the machine has none.
installer() {
  local own=$root/build/tools/micromamba name
  for name in micromamba mamba conda "$own"; do
    command -v "$name" && return
  done
  mkdir -p "$(dirname "$own")"
  curl --fail --location --silent --show-error --output "$own.part" "$micromamba_url" ||
    fail "cannot download $micromamba_url; install micromamba, mamba or conda and try again"
  sha256sum --check --status <<<"$micromamba_sha256  $own.part" ||
    fail "the download of $micromamba_url has the wrong checksum"
  chmod +x "$own.part" && mv "$own.part" "$own" && echo "$own"
}

# install_environment FILE FOLDER, both relative to the checkout. Does nothing while FILE is unchanged.
install_environment() {
  local file=$root/$1 prefix=$root/$2 tool
  cmp --silent "$file" "$prefix/.installed" && return
  [[ $(uname -sm) == "Linux x86_64" ]] || fail "the environment needs Linux on x86-64, not $(uname -sm)"
  tool=$(installer) || exit 1
  echo "Installing $1 into $2/" >&2
  rm -rf "$prefix"
  "$tool" env create --yes --quiet --prefix "$prefix" --file "$file" >&2 </dev/null ||
    fail "$tool could not install $1"
  cp "$file" "$prefix/.installed"
}

has_gpu() {
  [[ -e /dev/nvidiactl ]] || nvidia-smi --list-gpus &>/dev/null
}

# Whether to take libtorch's CUDA build: as BLINDSPOT_CUDA says, or else if there is a GPU. Once installed it
# stays, since it runs without a GPU too, as on a cluster's login node.
wants_cuda() {
  [[ -z ${BLINDSPOT_CUDA:-} ]] || { [[ $BLINDSPOT_CUDA != 0 ]]; return; }
  [[ -e $root/.env/lib/libtorch_cuda.so ]] || has_gpu
}

install_main_environment() {
  wants_cuda || { install_environment environment.yml .env; return; }
  # The solver then takes the newest CUDA that the driver runs, and the headers that go with it.
  sed --regexp-extended 's/=cpu_mkl\*/=cuda*_mkl*/; s/(- cuda-[^=]*)=.*/\1/' "$root/environment.yml" \
    >"$root/build/environment-cuda.yml"
  has_gpu || export CONDA_OVERRIDE_CUDA=${CONDA_OVERRIDE_CUDA:-13.0}
  (install_environment build/environment-cuda.yml .env) || fail "BLINDSPOT_CUDA=0 installs the CPU's build instead"
}

# A preset of CMakePresets.json, and its folder.
preset=release
preset_folder=build

# build TARGET... Silent when there is nothing to do. Calls at the same moment take turns.
build() {
  mkdir -p "$root/build"
  (
    flock 9
    install_main_environment
    export PATH=$root/.env/bin:$PATH
    # An activated environment's flags would point the compiler at other libraries than ours.
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
    if [[ ! $root/$preset_folder/build.ninja -nt $root/.env/.installed ]]; then
      cmake -S "$root" --preset "$preset" --fresh --log-level=WARNING >/dev/null || exit 1
    fi
    local quiet=--quiet
    [[ -x $root/build/blindspot ]] || quiet=
    cd "$root/$preset_folder" && ninja -j "$(nproc)" $quiet "$@" >&2
  ) 9>"$root/build/.lock" || fail "set-up failed"
}

build_with_clang() {
  preset=clang preset_folder=build/clang build "$@"
}

reference_file=reference/environment.yml
reference_folder=.env-reference

# Runs a Python tool of the reference environment, from the checkout.
reference() {
  install_environment "$reference_file" "$reference_folder"
  # Without YOLO_OFFLINE, importing Ultralytics looks up public hosts.
  mkdir -p "$root/build/ultralytics"
  (cd "$root" && YOLO_OFFLINE=true YOLO_CONFIG_DIR=$root/build/ultralytics "$root/$reference_folder/bin/$1" "${@:2}")
}

# Moves to $scratch, a new folder that is removed when the script ends.
enter_scratch_folder() {
  scratch=$(mktemp -d) && cd "$scratch" || exit 1
  trap 'rm -rf "$scratch"' EXIT
}

# skip_without_download LOG ends a test that failed for want of a model. In CI that is a failure.
skip_without_download() {
  [[ -z ${CI:-} ]] && grep --quiet 'cannot get' "$1" || return 0
  echo "$(basename "$0") is skipped: $(grep --max-count=1 'cannot get' "$1")" >&2
  exit 0
}

# draw_demo_data PROGRAM leaves the demo's dataset in drawn/.
draw_demo_data() {
  if ! "$1" demo --steps 1 --count 8 --strategy manual --embedder none --controls none &>demo.log; then
    skip_without_download demo.log
    fail "demo failed: $(tail -n 1 demo.log)"
  fi
  mv demo/drawn drawn && rm -r demo demo.log
}
