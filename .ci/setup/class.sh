# Chromium and a reader of PDFs for the pages' tests, and the linter and the type checker of the pages' scripts.
apt_install chromium poppler-utils
command -v npm >/dev/null || apt_install nodejs npm
js_tools=${tools:?}/js
[ -x "$js_tools/node_modules/.bin/tsc" ] ||
    npm install --silent --no-audit --no-fund --prefix "$js_tools" eslint@9 @eslint/js@9 globals@15 typescript@5
NODE_PATH=$js_tools/node_modules "$js_tools/node_modules/.bin/eslint" --config .ci/eslint.config.cjs src
git ls-files -z 'src/*.js' | xargs -0 "$js_tools/node_modules/.bin/tsc" --allowJs --checkJs --strict --noEmit --target es2022 \
    --moduleDetection force --lib es2022,dom,dom.iterable
