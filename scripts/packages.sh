# shellcheck shell=bash
# Installs Debian packages for the other scripts, which source this file.

# Prints those of the given packages that are not installed.
missing_packages() {
  local package
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      echo "$package"
  done
}

# Asks for no password, and runs nothing as root.
may_use_apt() {
  ((EUID == 0)) || id -nG | grep -qw sudo || sudo -nl apt-get &>/dev/null
}

# Succeeds if the given packages are installed, or if this user can install them.
apt_can_provide() {
  command -v apt-get >/dev/null || return
  if command -v clang++-22 >/dev/null; then
    [[ -z $(missing_packages "$@") ]] || may_use_apt
  else
    # The systems that derive from Debian mostly lack Clang 22.
    grep -qsx ID=debian /etc/os-release && may_use_apt
  fi
}

# Installs those of the given packages that are missing, and says which.
install_packages() {
  local missing as_root=()
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Falx needs this system's equivalents of: $*"
    return
  fi
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}
