# shellcheck shell=bash
# What the scripts share. Source it; it does not change the current folder.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
# Only a new build folder takes this; one that exists keeps its generator.
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

# install_packages JOB...: installs what packages.txt lists for these jobs and the system lacks.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get; if the build fails, see $root/scripts/packages.txt." >&2
    return
  fi
  local installed job package missing=() as_root=()
  installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
  while read -r job package _; do
    if [[ -n $package && " $* " == *" $job "* &&
      $'\n'$installed$'\n' != *$'\n'"installed $package"$'\n'* ]]; then
      missing+=("$package")
    fi
  done <"$root/scripts/packages.txt"
  ((${#missing[@]} > 0)) || return 0

  echo "Installing missing Debian packages: ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  {
    # One unreachable source fails the update, though the others may have all that we need.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install -qq --yes --no-install-recommends "${missing[@]}"
  } </dev/null >&2
}

# make_scratch_folder: sets $scratch to a new folder that is removed when the script ends.
make_scratch_folder() {
  scratch=$(mktemp -d)
  trap 'rm -rf --one-file-system "$scratch"' EXIT
}

# in_build_folder COMMAND...: runs a step of the build from the project's root. Scripts that run at
# the same time take turns, and standard input and output are left to the caller.
in_build_folder() {
  mkdir -p "$root/build"
  (cd "$root" && flock --close build "$@") </dev/null >&2
}

# install_python: fills build/venv with what the Python module needs to be built and tested, and
# sets $python and the options that make CMake build the module.
install_python() {
  python=$root/build/venv/bin/python
  [[ -x $root/build/venv/bin/pip ]] || in_build_folder /usr/bin/python3 -m venv build/venv
  in_build_folder "$python" -m pip install --quiet --requirement scripts/python-requirements.txt
  # shellcheck disable=SC2034  # for the caller
  python_options=(-DRASTRUM_PYTHON=ON "-DPython_EXECUTABLE=$python")
}
