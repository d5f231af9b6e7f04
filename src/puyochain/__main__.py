from puyochain._cli import main

raise SystemExit(main())
