const SIGN_OUT =
  /(^|[^a-z])((log|sign)[ _-]?(out|off)|abmelden|ausloggen|uitloggen|d[eé]connexion|d[eé]connecter|cerrar[ _-]?sesi[oó]n|wyloguj|logga[ _-]?ut)($|[^a-z])|ログアウト|退出登录|로그아웃/i;

/** Whether an address or a control's name speaks of signing out, which would end a session that later jobs need. */
export const endsSession = (text: string): boolean => SIGN_OUT.test(text.replace(/([a-z])([A-Z])/g, '$1 $2'));
