# shellcheck shell=bash
# Installs Debian packages for the other scripts, which source this file.

# Installs those of the given packages that are missing, and says which.
install_packages() {
  local missing=() as_root=() package
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Falx needs this system's equivalents of: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}
