#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail
source="$(cd "$(dirname "$0")" && pwd)"
home=/opt/perceptron-kit
umask 022

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3 python3-venv

# uv fetches the instructor's version of Python if the image has another.
python3 -m venv "$home/uv"
"$home/uv/bin/pip" install --no-cache-dir uv
export UV_PYTHON_INSTALL_DIR="$home/python" UV_NO_CACHE=1
"$home/uv/bin/uv" venv --python "$(cat "$source/python-version")" "$home/venv"
python="$home/venv/bin/python"
"$home/uv/bin/uv" pip install --python "$python" --compile-bytecode -r "$source/requirements.txt"

# Students' code may import coursekit. The rest of the kit stays here, where only root can read it.
packages="$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')"
cp -r "$source/public/coursekit" "$packages"
chmod -R a+rX "$packages/coursekit"
echo "$source/private" > "$packages/perceptron-kit.pth"
"$python" -m compileall -q "$packages/coursekit" "$source/private"
"$python" -c 'import grader.gradescope.run, matplotlib.pyplot'  # this also builds the font cache
