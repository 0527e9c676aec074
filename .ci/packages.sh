# shellcheck shell=bash
# What each ./dev command needs from the system, and `need GROUP...`, which installs what is missing.

# The groups, the Debian package, and how to tell that it is there: a program, a pkg-config module, or dpkg's word.
packages() {
  cat <<'EOF'
build        gcc                program  cc
build        libc6-dev          dpkg
build        cmake              program  cmake
build        ninja-build        program  ninja
build        pkgconf            program  pkg-config
build        python3-glad       program  glad
build        liblua5.4-dev      module   lua5.4 lua-5.4 lua54
build        libglfw3-dev       module   glfw3
build        libcglm-dev        module   cglm
build        libstb-dev         module   stb
build        libjansson-dev     module   jansson
build        libexpat1-dev      module   expat
build        libpng-dev         module   libpng
build        zlib1g-dev         module   zlib
build        libmeshoptimizer-dev  dpkg
build        libassimp-dev      module   assimp
build        libarchive-dev     module   libarchive
build        libtiff-dev        module   libtiff-4
build        libprotobuf-c-dev  module   libprotobuf-c
build        protobuf-c-compiler  program  protoc-c
build        libcmocka-dev      module   cmocka
build        libode-dev         module   ode
build        libegl-dev         module   egl
build        libx11-dev         module   x11
build        libgl1-mesa-dri    dpkg
build        fonts-dejavu-core  dpkg
test,bench   g++                program  c++
test         lua5.4             program  lua5.4
test         xvfb               program  xvfb-run
test         xauth              program  xauth
test         xdotool            program  xdotool
test         parallel           program  parallel
sanitize     clang              program  clang
sanitize     libclang-rt-dev    dpkg
bench        libnoise-dev       dpkg
lint,format  clang-format       program  clang-format
lint         clang-tidy         program  clang-tidy
lint         g++                program  c++
lint         lua5.4             program  lua5.4
lint         lua-check          program  luacheck
lint         glslang-tools      program  glslangValidator
lint         shellcheck         program  shellcheck
validate     npm                program  npm
validate,bench  sumo               program  netconvert
embed        git                program  git
embed        g++                program  c++
embed        lua5.4             program  lua5.4
embed        luarocks           program  luarocks
embed        dpkg-dev           program  dpkg-shlibdeps
embed        file               program  file
arm,windows,linux  dpkg-dev     program  dpkg-source
windows,linux  libutfcpp-dev    dpkg
linux        g++                program  c++
linux        libxrandr-dev      module   xrandr
linux        libxinerama-dev    module   xinerama
linux        libxcursor-dev     module   xcursor
linux        libxi-dev          module   xi
arm          gcc-aarch64-linux-gnu  program  aarch64-linux-gnu-gcc
arm          libc6-dev-arm64-cross  dpkg
arm          qemu-user          program  qemu-aarch64
lint,windows gcc-mingw-w64-x86-64-posix  program  x86_64-w64-mingw32-gcc-posix
windows      g++-mingw-w64-x86-64-posix  program  x86_64-w64-mingw32-g++-posix
windows      llvm               program  llvm-dlltool
windows      zip                program  zip
wine         wine               program  wine
wine         wine64             dpkg
wine         clang              program  clang
wine         lld                program  lld-link
wine         bsdutils           program  script
wine         unzip              program  unzip
pictures     webp               program  cwebp
elsewhere    blender            program  blender
elsewhere    python3-numpy      dpkg
elsewhere    chromium           program  chromium
elsewhere    npm                program  npm
elsewhere    xvfb               program  xvfb-run
elsewhere    xauth              program  xauth
EOF
}

is_debian() { command -v apt-get >/dev/null && command -v dpkg-query >/dev/null; }

# is_present PACKAGE HOW [NAME...]
is_present() {
  local package=$1 how=$2 name
  shift 2
  for name; do
    [[ $how == program ]] && command -v "$name" >/dev/null && return
    [[ $how == module ]] && pkg-config --exists "$name" 2>/dev/null && return
  done
  if is_debian; then
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]]
  else
    [[ $how == dpkg ]]
  fi
}

missing_packages() {
  local row group
  while read -ra row; do
    for group; do
      if [[ ,${row[0]}, == *,$group,* ]] && ! is_present "${row[@]:1}"; then echo "${row[1]}"; fi
    done
  done < <(packages) | sort -u
}

need() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]})) || return 0
  if ! is_debian; then
    echo "Please install these first (the names are Debian's): ${missing[*]}" >&2
    exit 1
  fi
  if ((EUID != 0)); then
    as_root=(sudo)
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
  fi
  echo "Installing${as_root[*]:+ with sudo}: ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 -o Dpkg::Use-Pty=0)
  # One broken source fails the update, though the packages may well come from the others.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}
