# shellcheck shell=bash
# Builds in build/PLATFORM, with the libraries of .ci/libraries in place of the system's. The working folder is the root.

# configure_for linux|windows|arm sets `libraries` to their prefix.
configure_for() {
  local options=(--toolchain "cmake/$1.cmake") wanted=()
  [[ $1 != arm ]] || wanted=(cmocka)
  libraries=$(.ci/libraries "$1" "${wanted[@]}")
  local search=(PKG_CONFIG_LIBDIR="$libraries/lib/pkgconfig")
  case $1 in
    arm) options+=(-DWAYBERM_{IO,RENDER,INSTALL}=OFF) ;;
    windows) options+=(-DCMAKE_FIND_ROOT_PATH="$libraries" -DWAYBERM_SHARED_LUA="$libraries/shared/lua54.lib") ;;
    linux)
      # EGL is the system's.
      search=(PKG_CONFIG_PATH="$libraries/lib/pkgconfig")
      options=(-DCMAKE_PREFIX_PATH="$libraries" -DWAYBERM_SHARED_LUA="$libraries/shared/liblua54.so" -DWAYBERM_TESTS=OFF
        -DCMAKE_BUILD_WITH_INSTALL_RPATH=ON)
      ;;
  esac
  [[ $1 == arm ]] || options+=(-DWAYBERM_GODOT=ON)
  export "${search[@]}"
  if command -v ccache >/dev/null; then options+=(-DCMAKE_C_COMPILER_LAUNCHER=ccache); fi
  cmake -S . -B "build/$1" -G Ninja --log-level=WARNING -DCMAKE_C_FLAGS_RELEASE=-O2 -DWAYBERM_WERROR=ON "${options[@]}" >/dev/null
}

# build_for PLATFORM [TARGET...]
build_for() {
  echo "Building ($1)"
  cmake --build "build/$1" ${2:+--target} "${@:2}" -- -k 0 | sed -E '/^(\[[0-9]+\/[0-9]+\]|ninja: no work)/d'
}

# with_wine COMMAND... runs it on a display of its own, with a wine that is ready and is ended afterwards.
with_wine() {
  export WINEPREFIX=$libraries/wine WINEPATH="$libraries/bin;$libraries/shared" WINEDEBUG=-all LC_ALL=C.UTF-8
  # It would offer to download .NET and a browser.
  export WINEDLLOVERRIDES='mscoree,mshtml=;winemenubuilder.exe,winebus.sys,wineusb.sys='
  # shellcheck disable=SC2016 # the inner shell expands these
  xvfb-run --auto-servernum '--server-args=-screen 0 1280x720x24 -nolisten tcp -noreset' bash -c '
    mkdir -p "$WINEPREFIX" && wineserver --persistent && wineboot --init >/dev/null 2>&1
    trap "wineserver --kill" EXIT
    "$@"' bash "$@"
}
