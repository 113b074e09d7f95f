/* The small menu that changes the workload, the scheduler and the clock. */
#ifndef UI_APP_MENU_H
#define UI_APP_MENU_H

#include "ui/app/launcher.h"
#include "ui/terminal/canvas.h"
#include "ui/terminal/keys.h"

typedef enum { MENU_WORKLOAD, MENU_SCHEDULER, MENU_CLOCK, MENU_ROWS } MenuRow;

typedef struct {
    const Launcher *launcher;
    MenuRow row;
    int chosen[MENU_ROWS];
} Menu;

Menu menu_for(const Launcher *launcher, const Heading *heading);
void menu_act(Menu *menu, Action action);
Change menu_change(const Menu *menu);
void draw_menu(Pane pane, const Menu *menu);

#endif
