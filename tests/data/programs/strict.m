% The strict Stuck in the Mud, with a function at the end of the script and a string joined by +.
clear all; clc;
dice = zeros(1, 5);
stuck = false(1, 5);
score = 0;
number = 0;
while ~all(stuck)
    number = number + 1;
    live = find(~stuck);
    dice(live) = toss(numel(live));
    sticks = dice(live) == 2 | dice(live) == 5;
    if ~any(sticks)
        score = score + sum(dice(live));
    end
    fprintf('ROLL %d\nRolling: %s\n', number, num2str(dice(live)));
    stuck(live(sticks)) = true;
    disp(['Stuck in the mud: ' num2str(dice(stuck))]);
    disp("Game score: " + score);
    fprintf('Number of dice stuck: %d\n', sum(stuck));
end

function faces = toss(count)
    faces = randi([1 6], 1, count);
end
