# A real Slurm, and readers of our reports and CI examples that are not ours.
apt_install slurmctld slurmd slurm-client munge iproute2 git make bsdutils cmark-gfm python3-junitparser
pip_install check-jsonschema
if ! command -v actionlint >/dev/null; then
    # Debian has none. Without micromamba, put actionlint on PATH yourself.
    micromamba create --yes --quiet --prefix "${tools:?}/conda" --override-channels --channel conda-forge actionlint
    ln -sf "$tools/conda/bin/actionlint" "$tools/bin/"
fi
