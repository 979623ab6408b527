#!/bin/sh
# serve.sh PORT DIR. The first time, it installs django-oscar beside DIR.
set -e
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$2" && cd "$2"
venv=$(dirname "$PWD")/cache/shop
[ -x "$venv/bin/django-admin" ] || { python3 -m venv "$venv" && "$venv/bin/pip" -q install 'django-oscar[sorl-thumbnail]==4.2.1' whoosh; }
PATH=$venv/bin:$PATH
rm -f db.sqlite3 seed.sqlite3
cp "$here"/settings.py "$here"/urls.py "$here"/seed.py .
export DJANGO_SETTINGS_MODULE=settings
python -m django migrate -v0
python -m django collectstatic --noinput --link -v0
python seed.py
python -m django rebuild_index --noinput -v0
cp db.sqlite3 seed.sqlite3
exec python -m django runserver --noreload --nostatic "127.0.0.1:$1"
