# The linter and the type checker of the script that reads Python submissions.
pip_install ruff mypy
git ls-files -z 'src/*.py' 'tests/isolation/*.py' | xargs -0 ruff check --no-cache --line-length 100
git ls-files -z 'src/*.py' | xargs -0 mypy --strict --cache-dir "${tools:?}/mypy"
